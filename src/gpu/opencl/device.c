/* OpenCL as a device: finding it, memory and copies. */
#include "gpu/opencl/device.h"

#include "core/library.h"
#include "core/memory.h"

#include <pthread.h>
#include <string.h>

enum { MOST_PLATFORMS = 16, MOST_DEVICES = 64, NVIDIA_VENDOR = 0x10de };

lac_opencl_api lac_cl;

static const lac_symbol symbols[] = {
#define FUNCTION(name) {"cl" #name, &lac_cl.name},
#include "gpu/opencl/functions.inc"
#undef FUNCTION
};

static lac_library loader = {"libOpenCL.so.1", symbols, LAC_COUNT(symbols), false};

/* The devices of all platforms. Their contexts stay, and with them the programs built there. */
static cl_device_id ids[MOST_DEVICES];
static cl_context contexts[MOST_DEVICES];
static cl_uint device_count;
static pthread_mutex_t devices_lock = PTHREAD_MUTEX_INITIALIZER;

lac_status lac_cl_check(cl_int error)
{
    if (error == CL_SUCCESS)
        return LAC_OK;
    if (error == CL_MEM_OBJECT_ALLOCATION_FAILURE || error == CL_OUT_OF_HOST_MEMORY ||
        error == CL_INVALID_BUFFER_SIZE)
        return lac_fail(LAC_ERROR_MEMORY, "OpenCL is out of memory (error %d)", error);
    return lac_fail(LAC_ERROR_DEVICE, "OpenCL error %d", error);
}

static void find_devices(void)
{
    cl_platform_id platforms[MOST_PLATFORMS];
    cl_uint count = 0;
    lac_cl.GetPlatformIDs(MOST_PLATFORMS, platforms, &count);
    for (cl_uint i = 0; i < count && i < MOST_PLATFORMS; i++) {
        cl_uint found = 0, room = MOST_DEVICES - device_count;
        if (!lac_cl.GetDeviceIDs(platforms[i], CL_DEVICE_TYPE_ALL, room, ids + device_count,
                                 &found))
            device_count += found < room ? found : room;
    }
}

/* A numeric property of any width; 0 where the device does not know it. */
static uint64_t property(cl_device_id id, cl_device_info name)
{
    uint64_t value = 0;
    lac_cl.GetDeviceInfo(id, name, sizeof value, &value, NULL);
    return value;
}

static lac_status choose(int wanted, int *ordinal)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    if (lac_library_load(&loader))
        return lac_fail(LAC_ERROR_UNAVAILABLE, "opencl is unavailable: %s", lac_last_error());
    pthread_once(&once, find_devices);
    for (*ordinal = 0; *ordinal < (int)device_count; ++*ordinal) {
        cl_device_id id = ids[*ordinal];
        if (*ordinal == wanted ||
            (wanted == LAC_ANY_GPU && property(id, CL_DEVICE_TYPE) & CL_DEVICE_TYPE_GPU &&
             property(id, CL_DEVICE_DOUBLE_FP_CONFIG)))
            return LAC_OK;
    }
    return lac_fail(LAC_ERROR_UNAVAILABLE, "there is no such device: OpenCL has %u", device_count);
}

static lac_status open_opencl(lac_context *context, int ordinal)
{
    LAC_TRY(choose(ordinal, &context->ordinal));
    cl_device_id id = ids[context->ordinal];
    if (property(id, CL_DEVICE_ADDRESS_BITS) != 64 ||
        property(id, CL_DEVICE_MAX_WORK_GROUP_SIZE) < GROUP_SIZE)
        return lac_fail(LAC_ERROR_UNAVAILABLE,
                        "opencl:%d lacks 64-bit addresses or groups of %d threads",
                        context->ordinal, GROUP_SIZE);
    lac_opencl_device *device = context->device = lac_host_alloc(context, 1, sizeof *device);
    if (!device)
        return LAC_ERROR_MEMORY;
    memset(device, 0, sizeof *device);
    device->id = id;
    device->has_fp64 = property(id, CL_DEVICE_DOUBLE_FP_CONFIG) != 0;
    device->is_nvidia = property(id, CL_DEVICE_VENDOR_ID) == NVIDIA_VENDOR;
    context->units = (int)property(id, CL_DEVICE_MAX_COMPUTE_UNITS);

    cl_int error = CL_SUCCESS;
    pthread_mutex_lock(&devices_lock);
    if (!contexts[context->ordinal])
        contexts[context->ordinal] = lac_cl.CreateContext(NULL, 1, &id, NULL, NULL, &error);
    device->context = contexts[context->ordinal];
    pthread_mutex_unlock(&devices_lock);
    if (!error)
        context->own_stream.native = lac_cl.CreateCommandQueue(device->context, id, 0, &error);
    return lac_cl_check(error);
}

static void close_opencl(lac_context *context)
{
    lac_opencl_device *device = context->device;
    if (context->own_stream.native) {
        lac_cl.Finish(context->own_stream.native);
        lac_cl.ReleaseCommandQueue(context->own_stream.native);
    }
    for (int i = 0; device && i < LAC_KERNEL_SLOTS; i++) {
        if (device->kernels[i].handle)
            lac_cl.ReleaseKernel(device->kernels[i].handle);
        if (device->kernels[i].finish)
            lac_cl.ReleaseKernel(device->kernels[i].finish);
    }
    lac_host_free(context, device);
}

static void release_buffer(lac_stream *stream, cl_mem buffer)
{
    const lac_allocator *allocator = &lac_context_of(stream)->allocator;
    if (!allocator->release) {
        lac_cl.ReleaseMemObject(buffer); /* queued work keeps it alive */
        return;
    }
    lac_cl.Finish(stream->native); /* the caller's allocator knows no stream order */
    allocator->release(allocator->user, LAC_DEVICE_MEMORY, buffer);
}

static lac_status allocate(lac_stream *stream, size_t bytes, void **block)
{
    const lac_context *context = lac_context_of(stream);
    const lac_opencl_device *device = context->device;
    cl_int error = CL_MEM_OBJECT_ALLOCATION_FAILURE;
    cl_mem buffer =
        context->allocator.allocate
            ? context->allocator.allocate(context->allocator.user, LAC_DEVICE_MEMORY, bytes)
            : lac_cl.CreateBuffer(device->context, CL_MEM_READ_WRITE, bytes, NULL, &error);
    if (!buffer)
        return lac_cl_check(error);
    lac_status status = lac_cl_map(buffer, block);
    if (status)
        release_buffer(stream, buffer);
    return status;
}

static void release(lac_stream *stream, void *block)
{
    size_t offset = 0;
    release_buffer(stream, lac_cl_buffer(block, &offset));
    lac_cl_unmap(block);
}

static lac_status copy(lac_stream *stream, void *to, const void *from, size_t bytes,
                       lac_direction direction)
{
    cl_command_queue queue = stream->native;
    size_t to_offset = 0, from_offset = 0;
    cl_mem target = direction == LAC_TO_HOST ? NULL : lac_cl_buffer(to, &to_offset);
    cl_mem source = direction == LAC_TO_DEVICE ? NULL : lac_cl_buffer(from, &from_offset);
    if (direction == LAC_TO_DEVICE)
        return lac_cl_check(
            lac_cl.EnqueueWriteBuffer(queue, target, true, to_offset, bytes, from, 0, NULL, NULL));
    if (direction == LAC_TO_HOST)
        return lac_cl_check(
            lac_cl.EnqueueReadBuffer(queue, source, true, from_offset, bytes, to, 0, NULL, NULL));
    return lac_cl_check(lac_cl.EnqueueCopyBuffer(queue, source, target, from_offset, to_offset,
                                                 bytes, 0, NULL, NULL));
}

static lac_status fill(lac_stream *stream, void *to, unsigned char byte, size_t bytes)
{
    size_t offset = 0;
    cl_mem target = lac_cl_buffer(to, &offset);
    uint32_t word = byte * 0x01010101U;
    size_t pattern = (offset | bytes) % sizeof word ? 1 : sizeof word;
    return lac_cl_check(lac_cl.EnqueueFillBuffer(stream->native, target, &word, pattern, offset,
                                                 bytes, 0, NULL, NULL));
}

static lac_status wait(lac_stream *stream)
{
    return lac_cl_check(lac_cl.Finish(stream->native));
}

const lac_driver lac_opencl_driver = {
    .name = "opencl",
    .kind = LAC_ON_OPENCL,
    .methods = lac_gpu_methods,
    .open = open_opencl,
    .close = close_opencl,
    .allocate = allocate,
    .release = release,
    .copy = copy,
    .fill = fill,
    .launch = lac_cl_launch,
    .wait = wait,
};
