/* Device memory on OpenCL. Making a buffer is slow on some platforms, so freed ones are kept. */
#include "core/call.h"
#include "gpu/opencl/device.h"
#include "lacuna/opencl.h"

#include <string.h>

static cl_mem take_spare_at(lac_opencl_device *device, int i)
{
    cl_mem buffer = device->spares[i].buffer;
    device->spare_bytes -= device->spares[i].bytes;
    memmove(&device->spares[i], &device->spares[i + 1],
            (size_t)(--device->spare_count - i) * sizeof device->spares[0]);
    return buffer;
}

/* The latest that wastes at most a quarter. */
static cl_mem take_spare(lac_opencl_device *device, size_t bytes)
{
    for (int i = device->spare_count - 1; i >= 0; i--)
        if (device->spares[i].bytes >= bytes && device->spares[i].bytes - bytes <= bytes / 4)
            return take_spare_at(device, i);
    return NULL;
}

void lac_cl_drop_spares(lac_opencl_device *device)
{
    while (device->spare_count > 0)
        lac_cl.ReleaseMemObject(take_spare_at(device, 0));
}

/* With one queue, a spare's next use follows its last. With several it might not. */
static bool keep_spare(const lac_context *context, cl_mem buffer)
{
    lac_opencl_device *device = context->device;
    size_t bytes = 0, room = (size_t)device->memory_bytes / 16;
    if (context->janitor ||
        lac_cl.GetMemObjectInfo(buffer, CL_MEM_SIZE, sizeof bytes, &bytes, NULL) || bytes > room)
        return false;
    while (device->spare_count == LAC_CL_SPARES || device->spare_bytes + bytes > room)
        lac_cl.ReleaseMemObject(take_spare_at(device, 0));
    device->spares[device->spare_count].buffer = buffer;
    device->spare_bytes += device->spares[device->spare_count++].bytes = bytes;
    return true;
}

static void release_buffer(lac_stream *stream, cl_mem buffer)
{
    const lac_context *context = lac_context_of(stream);
    if (context->allocator.release) {
        lac_cl.Finish(stream->native); /* the caller's allocator knows no stream order */
        context->allocator.release(context->allocator.user, LAC_DEVICE_MEMORY, buffer);
    } else if (!keep_spare(context, buffer)) {
        lac_cl.ReleaseMemObject(buffer); /* queued work keeps it alive */
    }
}

static cl_mem create_buffer(const lac_context *context, size_t bytes, cl_int *error)
{
    lac_opencl_device *device = context->device;
    if (context->allocator.allocate)
        return context->allocator.allocate(context->allocator.user, LAC_DEVICE_MEMORY, bytes);
    if ((int64_t)bytes > device->memory_bytes) /* some drivers fail only on first use */
        return NULL;
    if (context->janitor)
        lac_cl_drop_spares(device);
    cl_mem spare = take_spare(device, bytes);
    return spare ? spare
                 : lac_cl.CreateBuffer(device->context, CL_MEM_READ_WRITE, bytes, NULL, error);
}

lac_status lac_cl_allocate(lac_stream *stream, size_t bytes, void **block)
{
    cl_int error = CL_MEM_OBJECT_ALLOCATION_FAILURE;
    cl_mem buffer = create_buffer(lac_context_of(stream), bytes, &error);
    if (!buffer)
        return lac_cl_check(error);
    lac_status status = lac_cl_map(buffer, block);
    if (status)
        release_buffer(stream, buffer);
    return status;
}

void lac_cl_release(lac_stream *stream, void *block)
{
    size_t offset = 0;
    release_buffer(stream, lac_cl_buffer(block, &offset));
    lac_cl_unmap(block);
}

static lac_status import(lac_context *context, cl_mem buffer, void **address)
{
    LAC_REQUIRE(buffer);
    LAC_TRY(lac_check_driver(context, &lac_opencl_driver));
    cl_context owner = NULL;
    CL_TRY(GetMemObjectInfo(buffer, CL_MEM_CONTEXT, sizeof(cl_context), &owner, NULL));
    if (owner != ((const lac_opencl_device *)context->device)->context)
        return lac_fail(LAC_ERROR_ARGUMENT, "the buffer is of another cl_context; make a context "
                                            "in that one with lac_context_from_opencl");
    LAC_TRY(lac_cl_map(buffer, address));
    lac_cl.RetainMemObject(buffer);
    return LAC_OK;
}

lac_status lac_opencl_import(lac_context *context, cl_mem buffer, void **address)
{
    LAC_REQUIRE(address);
    *address = NULL;
    return LAC_CAPTURABLE_CALL(context, import(context, buffer, address));
}

void lac_opencl_forget(void *address)
{
    size_t offset = 0;
    cl_mem buffer = lac_cl_buffer(address, &offset);
    if (!buffer)
        return;
    lac_cl.ReleaseMemObject(buffer);
    lac_cl_unmap(address);
}

lac_status lac_opencl_locate(const void *address, cl_mem *buffer, size_t *offset)
{
    LAC_REQUIRE(buffer);
    LAC_REQUIRE(offset);
    *buffer = lac_cl_buffer(address, offset);
    return *buffer ? LAC_OK : lac_cl_foreign_address();
}
