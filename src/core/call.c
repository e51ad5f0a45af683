#include "core/call.h"

#include "core/lock.h"
#include "core/stream.h"
#include "core/trace.h"

static _Thread_local lac_call *current;

bool lac_call_begin(lac_call *call, const void *handle)
{
    lac_context *context = call->context = lac_context_of(handle);
    call->previous_device = lac_lock(context);
    call->outer = current;
    current = call;
    if (lac_is_traced(context))
        call->start = lac_trace_clock(context);
    if (!call->capturable)
        call->refusal = lac_stream_settle(context->stream, call->name);
    return call->refusal == LAC_OK;
}

void lac_count_bytes(int64_t bytes)
{
    if (current)
        current->bytes += bytes;
}

int lac_call_depth(void)
{
    int depth = 0;
    for (const lac_call *call = current; call; call = call->outer)
        depth++;
    return depth;
}

lac_status lac_call_end(lac_status status)
{
    lac_call *call = current;
    lac_context *context = call->context;
    current = call->outer;
    status = call->refusal ? call->refusal : status;
    lac_count_bytes(call->bytes);
    if (lac_is_traced(context))
        lac_trace_report(context,
                         (lac_trace_record){.name = call->name,
                                            .status = status,
                                            .depth = lac_call_depth(),
                                            .bytes = call->bytes,
                                            .seconds = lac_trace_clock(context) - call->start});
    lac_unlock(context, call->previous_device);
    return status;
}
