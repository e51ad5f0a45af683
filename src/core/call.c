#include "core/call.h"

static _Thread_local lac_call *current;

bool lac_call_begin(lac_call *call, const void *handle)
{
    call->context = lac_context_of(handle);
    call->previous_device = lac_device_enter(call->context);
    call->outer = current;
    current = call;
    if (call->capturable || !lac_captured_by_caller(call->context->stream))
        return true;
    lac_set_error("%s allocates or waits, so it cannot be captured; call it before the capture",
                  call->name);
    return false;
}

void lac_count_bytes(int64_t bytes)
{
    if (current)
        current->bytes += bytes;
}

lac_status lac_call_end(lac_status status)
{
    lac_call *call = current;
    current = call->outer;
    lac_device_leave(call->context, call->previous_device);
    return status;
}
