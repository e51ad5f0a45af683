/* CUDA as a device: memory and copies. */
#include "gpu/cuda/device.h"

#include "core/memory.h"
#include "gpu/cusparse/cusparse.h"

#include <string.h>

lac_status lac_cuda_check(cudaError_t error)
{
    if (error == cudaSuccess)
        return LAC_OK;
    cudaGetLastError(); /* reported here, so not again by the next launch */
    return lac_fail(error == cudaErrorMemoryAllocation ? LAC_ERROR_MEMORY : LAC_ERROR_DEVICE,
                    "CUDA: %s", cudaGetErrorString(error));
}

static lac_status count_devices(int *count)
{
    int driver = 0;
    cudaDriverGetVersion(&driver);
    if (driver == 0)
        return lac_fail(LAC_ERROR_UNAVAILABLE,
                        "cuda is unavailable: no NVIDIA driver is installed");
    cudaError_t error = cudaGetDeviceCount(count);
    if (error != cudaSuccess)
        return lac_fail(LAC_ERROR_UNAVAILABLE, "cuda is unavailable: %s",
                        cudaGetErrorString(error));
    return LAC_OK;
}

static int enter(const lac_context *context)
{
    int previous = context->ordinal;
    cudaGetDevice(&previous);
    if (previous != context->ordinal)
        cudaSetDevice(context->ordinal);
    return previous;
}

static void leave(const lac_context *context, int previous)
{
    if (previous != context->ordinal)
        cudaSetDevice(previous);
}

static lac_status start(lac_context *context, lac_cuda_device *device)
{
    int major = 0, minor = 0, ordinal = context->ordinal;
    cudaDeviceGetAttribute(&major, cudaDevAttrComputeCapabilityMajor, ordinal);
    cudaDeviceGetAttribute(&minor, cudaDevAttrComputeCapabilityMinor, ordinal);
    cudaDeviceGetAttribute(&context->units, cudaDevAttrMultiProcessorCount, ordinal);
    if (10 * major + minor < 75)
        return lac_fail(LAC_ERROR_UNAVAILABLE, "cuda:%d has compute capability %d.%d, below 7.5",
                        ordinal, major, minor);

    cudaStream_t stream = NULL;
    LAC_TRY(lac_cuda_check(cudaStreamCreate(&stream)));
    context->own_stream.native = stream;

    /* A pool of our own keeps freed workspace for the next call, up to a share of the card. */
    struct cudaMemPoolProps pool = {.allocType = cudaMemAllocationTypePinned,
                                    .location = {cudaMemLocationTypeDevice, ordinal}};
    size_t available = 0, total = 0;
    LAC_TRY(lac_cuda_check(cudaMemGetInfo(&available, &total)));
    LAC_TRY(lac_cuda_check(cudaMemPoolCreate(&device->pool, &pool)));
    uint64_t kept = total / 8;
    return lac_cuda_check(
        cudaMemPoolSetAttribute(device->pool, cudaMemPoolAttrReleaseThreshold, &kept));
}

static lac_status open_cuda(lac_context *context, int ordinal)
{
    int count = 0;
    LAC_TRY(count_devices(&count));
    if (ordinal >= count)
        return lac_fail(LAC_ERROR_UNAVAILABLE, "there is no cuda:%d; CUDA has %d device(s)",
                        ordinal, count);
    context->ordinal = ordinal == LAC_ANY_GPU ? 0 : ordinal;
    lac_cuda_device *device = context->device = lac_host_alloc(context, 1, sizeof *device);
    if (!device)
        return LAC_ERROR_MEMORY;
    memset(device, 0, sizeof *device);
    int previous = enter(context);
    lac_status status = start(context, device);
    leave(context, previous);
    return status;
}

static void close_cuda(lac_context *context)
{
    lac_cuda_device *device = context->device;
    if (!device)
        return;
    int previous = enter(context);
    if (context->own_stream.native) {
        cudaStreamSynchronize(context->own_stream.native);
        lac_cusparse_close(context);
        cudaStreamDestroy(context->own_stream.native);
    }
    if (device->pool)
        cudaMemPoolDestroy(device->pool);
    leave(context, previous);
    lac_host_free(context, device);
}

static lac_status allocate(lac_stream *stream, size_t bytes, void **block)
{
    const lac_context *context = lac_context_of(stream);
    const lac_cuda_device *device = context->device;
    if (!context->allocator.allocate)
        return lac_cuda_check(cudaMallocFromPoolAsync(block, bytes, device->pool, stream->native));
    *block = context->allocator.allocate(context->allocator.user, LAC_DEVICE_MEMORY, bytes);
    return *block ? LAC_OK : LAC_ERROR_MEMORY;
}

static void release(lac_stream *stream, void *block)
{
    const lac_allocator *allocator = &lac_context_of(stream)->allocator;
    if (!allocator->release) {
        cudaFreeAsync(block, stream->native);
        return;
    }
    cudaStreamSynchronize(stream->native); /* the caller's allocator knows no stream order */
    allocator->release(allocator->user, LAC_DEVICE_MEMORY, block);
}

static lac_status wait(lac_stream *stream)
{
    return lac_cuda_check(cudaStreamSynchronize(stream->native));
}

static lac_status copy(lac_stream *stream, void *to, const void *from, size_t bytes,
                       lac_direction direction)
{
    LAC_TRY(lac_cuda_check(cudaMemcpyAsync(to, from, bytes, cudaMemcpyDefault, stream->native)));
    return direction == LAC_WITHIN_DEVICE ? LAC_OK : wait(stream);
}

static lac_status fill(lac_stream *stream, void *to, unsigned char byte, size_t bytes)
{
    return lac_cuda_check(cudaMemsetAsync(to, byte, bytes, stream->native));
}

const lac_driver lac_cuda_driver = {
    .name = "cuda",
    .kind = LAC_ON_CUDA,
    .methods = lac_gpu_methods,
    .open = open_cuda,
    .close = close_cuda,
    .enter = enter,
    .leave = leave,
    .allocate = allocate,
    .release = release,
    .copy = copy,
    .fill = fill,
    .launch = lac_cuda_launch,
    .wait = wait,
};
