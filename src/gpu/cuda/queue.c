/* CUDA's streams, events and pinned memory. */
#include "core/queue.h"

#include "core/memory.h"
#include "gpu/cuda/device.h"

/* Ours are blocking streams, so a caller's cudaMemcpy is ordered with their work. */
static lac_status open_stream(lac_stream *stream)
{
    const lac_context *context = lac_context_of(stream);
    if (!stream->adopted) {
        cudaStream_t native = NULL;
        CUDA_TRY(cudaStreamCreate(&native));
        stream->native = native;
        return LAC_OK;
    }
    int ordinal = context->ordinal;
    if (!lac_cuda_captured(stream)) /* asking would end a capture */
        CUDA_TRY(cudaStreamGetDevice(stream->native, &ordinal));
    if (ordinal != context->ordinal)
        return lac_fail(LAC_ERROR_ARGUMENT, "the stream is on cuda:%d, but the context on %s",
                        ordinal, context->name);
    return LAC_OK;
}

static void close_stream(lac_stream *stream)
{
    if (!stream->adopted)
        cudaStreamDestroy(stream->native);
}

static void forget(void *event)
{
    cudaEventDestroy(event);
}

static lac_status record(lac_stream *stream, void **result)
{
    cudaEvent_t event = NULL;
    CUDA_TRY(cudaEventCreate(&event));
    lac_status status = lac_cuda_check(cudaEventRecord(event, stream->native));
    if (status)
        forget(event);
    else
        *result = event;
    return status;
}

static lac_status follow(lac_stream *stream, void *event)
{
    return lac_cuda_check(cudaStreamWaitEvent(stream->native, event, cudaEventWaitDefault));
}

static lac_status wait(void *event)
{
    return lac_cuda_check(cudaEventSynchronize(event));
}

static lac_status query(void *event, bool *done)
{
    cudaError_t error = cudaEventQuery(event);
    *done = error != cudaErrorNotReady;
    return *done ? lac_cuda_check(error) : LAC_OK;
}

static lac_status elapsed(void *start, void *end, double *seconds)
{
    float milliseconds = 0;
    CUDA_TRY(cudaEventElapsedTime(&milliseconds, start, end));
    *seconds = milliseconds * 1e-3;
    return LAC_OK;
}

static lac_status pin(lac_stream *stream, size_t bytes, lac_pin *pin)
{
    (void)stream;
    return lac_cuda_check(cudaHostAlloc(&pin->memory, bytes, cudaHostAllocPortable));
}

static void unpin(lac_stream *stream, const lac_pin *pin)
{
    (void)stream;
    cudaFreeHost(pin->memory);
}

static bool reaches(const lac_context *context, const void *address)
{
    struct cudaPointerAttributes attributes;
    if (lac_cuda_check(cudaPointerGetAttributes(&attributes, address)))
        return false;
    if (attributes.type == cudaMemoryTypeUnregistered)
        return lac_cuda_attribute(context->ordinal, cudaDevAttrPageableMemoryAccess);
    return attributes.type != cudaMemoryTypeDevice || attributes.device == context->ordinal;
}

static bool wants_staging(const lac_context *context, const void *host)
{
    (void)context;
    struct cudaPointerAttributes attributes;
    return lac_cuda_check(cudaPointerGetAttributes(&attributes, host)) == LAC_OK &&
           attributes.type == cudaMemoryTypeUnregistered;
}

static lac_status start_copy(lac_stream *stream, void *to, const void *from, size_t bytes,
                             lac_direction direction)
{
    (void)direction;
    return lac_cuda_check(cudaMemcpyAsync(to, from, bytes, cudaMemcpyDefault, stream->native));
}

typedef struct {
    const lac_context *context; /* which waits for its streams before it goes */
    void *to;
    const void *from;
    size_t bytes;
} host_copy;

static void run_host_copy(void *data)
{
    const host_copy *copy = data;
    lac_host_copy(copy->context, copy->to, copy->from, copy->bytes);
    lac_host_free(copy->context, copy);
}

static lac_status start_host_copy(lac_stream *stream, void *to, const void *from, size_t bytes)
{
    const lac_context *context = lac_context_of(stream);
    host_copy *copy = lac_host_alloc(context, 1, sizeof *copy);
    if (!copy)
        return LAC_ERROR_MEMORY;
    *copy = (host_copy){context, to, from, bytes};
    lac_status status = lac_cuda_check(cudaLaunchHostFunc(stream->native, run_host_copy, copy));
    if (status)
        lac_host_free(context, copy);
    return status;
}

const lac_queue_driver lac_cuda_queues = {
    .open = open_stream,
    .close = close_stream,
    .record = record,
    .follow = follow,
    .wait = wait,
    .query = query,
    .elapsed = elapsed,
    .forget = forget,
    .pin = pin,
    .unpin = unpin,
    .reaches = reaches,
    .wants_staging = wants_staging,
    .start_copy = start_copy,
    .start_host_copy = start_host_copy,
};
