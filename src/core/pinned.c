/* Pinned host memory for the caller. On the CPU it is ordinary memory. */
#include "core/call.h"
#include "core/memory.h"
#include "core/queue.h"
#include "core/stream.h"

struct lac_pinned {
    lac_object object;
    lac_pin *pin; /* outlives the handle if that is freed during a capture */
};

static void unpin(lac_stream *stream, void *thing)
{
    lac_pin *pin = thing;
    lac_wait(stream);
    if (!lac_queues_of(stream))
        lac_host_free(lac_context_of(stream), pin->memory);
    else if (pin->memory)
        lac_queues_of(stream)->unpin(stream, pin);
    lac_host_free(lac_context_of(stream), pin);
}

static void destroy(void *handle)
{
    const lac_pinned *pinned = handle;
    if (pinned->pin)
        lac_dispose(lac_context_of(pinned), unpin, pinned->pin);
}

static lac_status take_memory(lac_pinned *pinned, size_t bytes)
{
    lac_context *context = lac_context_of(pinned);
    if (bytes > (size_t)lac_host_memory_available())
        return lac_fail(LAC_ERROR_MEMORY, "out of memory on the host: cannot pin %.4g MB",
                        (double)bytes / 1e6);
    lac_pin *pin = pinned->pin = lac_host_alloc(context, 1, sizeof *pin);
    if (!pin)
        return LAC_ERROR_MEMORY;
    *pin = (lac_pin){0};
    if (lac_queues_of(context))
        return lac_queues_of(context)->pin(context->stream, bytes ? bytes : 1, pin);
    pin->memory = lac_host_alloc(context, 1, bytes);
    return pin->memory ? LAC_OK : LAC_ERROR_MEMORY;
}

static lac_status create(lac_context *context, size_t bytes, lac_pinned **result)
{
    lac_pinned *pinned = lac_object_create(context, sizeof *pinned, destroy);
    lac_status status = pinned ? take_memory(pinned, bytes) : LAC_ERROR_MEMORY;
    if (status)
        lac_release(pinned);
    else
        *result = pinned;
    return status;
}

lac_status lac_pinned_create(lac_context *context, size_t bytes, lac_pinned **pinned)
{
    LAC_REQUIRE(pinned);
    *pinned = NULL;
    return LAC_CALL(context, create(context, bytes, pinned));
}

void *lac_pinned_memory(const lac_pinned *pinned)
{
    return pinned ? pinned->pin->memory : NULL;
}

void lac_pinned_free(lac_pinned *pinned)
{
    lac_release(pinned);
}
