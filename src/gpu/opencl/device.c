/* OpenCL as a device. */
#include "gpu/opencl/device.h"

#include "core/memory.h"
#include "core/queue.h"

#include <string.h>

enum { NVIDIA_VENDOR = 0x10de };

static bool is_usable(cl_device_id id)
{
    return lac_cl_property(id, CL_DEVICE_ADDRESS_BITS) == 64 &&
           lac_cl_property(id, CL_DEVICE_MAX_WORK_GROUP_SIZE) >= GROUP_SIZE;
}

static lac_status choose(int wanted, int count, int *ordinal)
{
    for (*ordinal = 0; *ordinal < count; ++*ordinal) {
        cl_device_id id = lac_cl_device(*ordinal);
        if (*ordinal == wanted ||
            (wanted == LAC_ANY_GPU && lac_cl_property(id, CL_DEVICE_TYPE) & CL_DEVICE_TYPE_GPU &&
             lac_cl_property(id, CL_DEVICE_DOUBLE_FP_CONFIG) && is_usable(id)))
            return LAC_OK;
    }
    return lac_fail(LAC_ERROR_UNAVAILABLE, "there is no opencl:%d; OpenCL has %d device(s)", wanted,
                    count);
}

static lac_status find_device(lac_context *context, int ordinal, lac_opencl_device *device)
{
    int count = 0;
    LAC_TRY(lac_cl_count(&count));
    if (!context->own_stream.adopted) {
        LAC_TRY(choose(ordinal, count, &context->ordinal));
        device->id = lac_cl_device(context->ordinal);
        return lac_cl_shared_context(context->ordinal, &device->context);
    }
    LAC_TRY(lac_cl_inspect_queue(context->own_stream.native, &device->context, &device->id));
    for (int i = 0; i < count; i++)
        if (lac_cl_device(i) == device->id)
            context->ordinal = i;
    return LAC_OK;
}

static lac_status open_opencl(lac_context *context, int ordinal)
{
    lac_opencl_device *device = context->device = lac_host_alloc(context, 1, sizeof *device);
    if (!device)
        return LAC_ERROR_MEMORY;
    memset(device, 0, sizeof *device);
    LAC_TRY(find_device(context, ordinal, device));
    cl_device_id id = device->id;
    if (!is_usable(id))
        return lac_fail(LAC_ERROR_UNAVAILABLE,
                        "opencl:%d lacks 64-bit addresses or groups of %d threads",
                        context->ordinal, GROUP_SIZE);
    device->is_nvidia = lac_cl_property(id, CL_DEVICE_VENDOR_ID) == NVIDIA_VENDOR;
    device->shares_host_memory = lac_cl_property(id, CL_DEVICE_HOST_UNIFIED_MEMORY);
    device->memory_bytes = lac_cl_property(id, CL_DEVICE_GLOBAL_MEM_SIZE);
    context->has_fp64 = lac_cl_property(id, CL_DEVICE_DOUBLE_FP_CONFIG);
    context->units = (int)lac_cl_property(id, CL_DEVICE_MAX_COMPUTE_UNITS);
    return lac_opencl_queues.open(&context->own_stream);
}

static void close_opencl(lac_context *context)
{
    lac_opencl_device *device = context->device;
    if (context->own_stream.open) {
        lac_cl_drop_spares(device);
        lac_cl_drop_builtins(context);
        lac_opencl_queues.close(&context->own_stream);
    }
    lac_host_free(context, device);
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

/* OpenCL does not say how much of its memory is in use. */
static int64_t available(const lac_context *context)
{
    const lac_opencl_device *device = context->device;
    return lac_min(device->memory_bytes,
                   device->shares_host_memory ? lac_host_memory_available() : INT64_MAX);
}

const lac_driver lac_opencl_driver = {
    .name = "opencl",
    .kind = LAC_ON_OPENCL,
    .methods = lac_gpu_methods,
    .count = lac_cl_count,
    .describe = lac_cl_describe,
    .open = open_opencl,
    .close = close_opencl,
    .allocate = lac_cl_allocate,
    .release = lac_cl_release,
    .copy = lac_queue_copy,
    .fill = fill,
    .launch = lac_cl_launch,
    .wait = wait,
    .available = available,
    .queues = &lac_opencl_queues,
    .programs = &lac_opencl_programs,
};
