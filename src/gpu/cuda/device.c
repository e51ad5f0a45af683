/* CUDA as a device: memory and copies. */
#include "gpu/cuda/device.h"

#include "core/memory.h"
#include "core/queue.h"
#include "gpu/cusparse/cusparse.h"
#include "lacuna/device.h"

#include <stdio.h>
#include <string.h>

enum { CAPTURE_MODES = cudaStreamCaptureModeRelaxed + 1 };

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

int lac_cuda_attribute(int ordinal, enum cudaDeviceAttr name)
{
    int value = 0;
    cudaDeviceGetAttribute(&value, name, ordinal);
    return value;
}

static lac_status describe(int ordinal, lac_device_info *info)
{
    struct cudaDeviceProp properties;
    int driver = 0;
    CUDA_TRY(cudaGetDeviceProperties(&properties, ordinal));
    CUDA_TRY(cudaDriverGetVersion(&driver));
    snprintf(info->name, sizeof info->name, "%.*s", (int)sizeof info->name - 1, properties.name);
    snprintf(info->vendor, sizeof info->vendor, "NVIDIA");
    snprintf(info->platform, sizeof info->platform, "CUDA");
    snprintf(info->version, sizeof info->version, "compute capability %d.%d", properties.major,
             properties.minor);
    snprintf(info->driver, sizeof info->driver, "%d.%d", driver / 1000, driver % 1000 / 10);
    info->is_gpu = info->has_fp64 = true;
    info->units = properties.multiProcessorCount;
    info->clock_mhz = lac_cuda_attribute(ordinal, cudaDevAttrClockRate) / 1000;
    info->largest_group = properties.maxThreadsPerBlock;
    info->memory_bytes = (int64_t)properties.totalGlobalMem;
    info->cache_bytes = properties.l2CacheSize;
    info->local_bytes = (int64_t)properties.sharedMemPerBlockOptin;
    return LAC_OK;
}

/* Also relaxes the thread's capture mode. A caller's capture would otherwise forbid our allocations
 * and waits on streams that have nothing to do with it. Returns the device and the mode. */
static int enter(const lac_context *context)
{
    int previous = context->ordinal;
    enum cudaStreamCaptureMode mode = cudaStreamCaptureModeRelaxed;
    if (!context->device) /* it failed to open */
        return 0;
    cudaGetDevice(&previous);
    if (previous != context->ordinal)
        cudaSetDevice(context->ordinal);
    cudaThreadExchangeStreamCaptureMode(&mode);
    return CAPTURE_MODES * previous + (int)mode;
}

static void leave(const lac_context *context, int previous)
{
    enum cudaStreamCaptureMode mode = (enum cudaStreamCaptureMode)(previous % CAPTURE_MODES);
    if (!context->device)
        return;
    cudaThreadExchangeStreamCaptureMode(&mode);
    if (previous / CAPTURE_MODES != context->ordinal)
        cudaSetDevice(previous / CAPTURE_MODES);
}

static lac_status start(lac_context *context, lac_cuda_device *device)
{
    int ordinal = context->ordinal;
    int major = lac_cuda_attribute(ordinal, cudaDevAttrComputeCapabilityMajor);
    int minor = lac_cuda_attribute(ordinal, cudaDevAttrComputeCapabilityMinor);
    context->units = lac_cuda_attribute(ordinal, cudaDevAttrMultiProcessorCount);
    if (10 * major + minor < 75)
        return lac_fail(LAC_ERROR_UNAVAILABLE, "cuda:%d has compute capability %d.%d, below 7.5",
                        ordinal, major, minor);
    LAC_TRY(lac_cuda_queues.open(&context->own_stream));

    /* A pool of our own keeps freed workspace for the next call, up to a share of the card. */
    struct cudaMemPoolProps pool = {.allocType = cudaMemAllocationTypePinned,
                                    .location = {cudaMemLocationTypeDevice, ordinal}};
    size_t available = 0, total = 0;
    CUDA_TRY(cudaMemGetInfo(&available, &total));
    CUDA_TRY(cudaMemPoolCreate(&device->pool, &pool));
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
    lac_cusparse_close(context);
    if (device->capture_stream)
        cudaStreamDestroy(device->capture_stream);
    if (context->own_stream.native)
        lac_cuda_queues.close(&context->own_stream);
    if (device->pool)
        cudaMemPoolDestroy(device->pool);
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

/* The pool's idle memory counts as free. */
static int64_t available(const lac_context *context)
{
    const lac_cuda_device *device = context->device;
    size_t unused = 0, total = 0;
    uint64_t reserved = 0, used = 0;
    cudaMemGetInfo(&unused, &total);
    cudaMemPoolGetAttribute(device->pool, cudaMemPoolAttrReservedMemCurrent, &reserved);
    cudaMemPoolGetAttribute(device->pool, cudaMemPoolAttrUsedMemCurrent, &used);
    return (int64_t)(unused + reserved - used);
}

static lac_status fill(lac_stream *stream, void *to, unsigned char byte, size_t bytes)
{
    return lac_cuda_check(cudaMemsetAsync(to, byte, bytes, stream->native));
}

const lac_driver lac_cuda_driver = {
    .name = "cuda",
    .kind = LAC_ON_CUDA,
    .methods = lac_gpu_methods,
    .count = count_devices,
    .describe = describe,
    .open = open_cuda,
    .close = close_cuda,
    .enter = enter,
    .leave = leave,
    .allocate = allocate,
    .release = release,
    .copy = lac_queue_copy,
    .fill = fill,
    .launch = lac_cuda_launch,
    .wait = wait,
    .available = available,
    .captured = lac_cuda_captured,
    .queues = &lac_cuda_queues,
    .graphs = &lac_cuda_graphs,
    .programs = &lac_cuda_programs,
};
