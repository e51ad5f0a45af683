/* OpenCL's command queues, events and pinned memory. */
#include "core/queue.h"

#include "gpu/opencl/device.h"

lac_status lac_cl_inspect_queue(cl_command_queue queue, cl_context *context, cl_device_id *id)
{
    cl_command_queue_properties properties = 0;
    CL_TRY(GetCommandQueueInfo(queue, CL_QUEUE_PROPERTIES, sizeof properties, &properties, NULL));
    if (properties & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE)
        return lac_fail(LAC_ERROR_ARGUMENT, "the queue runs out of order; use an in-order one");
    CL_TRY(GetCommandQueueInfo(queue, CL_QUEUE_CONTEXT, sizeof(cl_context), context, NULL));
    CL_TRY(GetCommandQueueInfo(queue, CL_QUEUE_DEVICE, sizeof(cl_device_id), id, NULL));
    return LAC_OK;
}

static lac_status open_stream(lac_stream *stream)
{
    const lac_opencl_device *device = lac_context_of(stream)->device;
    if (!stream->adopted) {
        cl_int error = CL_SUCCESS;
        stream->native = lac_cl.CreateCommandQueue(device->context, device->id,
                                                   CL_QUEUE_PROFILING_ENABLE, &error);
        return lac_cl_check(error);
    }
    cl_context context = NULL;
    cl_device_id id = NULL;
    LAC_TRY(lac_cl_inspect_queue(stream->native, &context, &id));
    if (context != device->context || id != device->id)
        return lac_fail(LAC_ERROR_ARGUMENT, "the queue is of another cl_context or device; make a "
                                            "context on it with lac_context_from_opencl");
    return lac_cl_check(lac_cl.RetainCommandQueue(stream->native));
}

static void close_stream(lac_stream *stream)
{
    lac_cl.ReleaseCommandQueue(stream->native);
}

/* Without a flush, nothing need ever start, and another queue could wait for ever. */
static lac_status record(lac_stream *stream, void **result)
{
    cl_event event = NULL;
    CL_TRY(EnqueueMarkerWithWaitList(stream->native, 0, NULL, &event));
    *result = event;
    lac_cl.Flush(stream->native);
    return LAC_OK;
}

static lac_status follow(lac_stream *stream, void *event)
{
    return lac_cl_check(
        lac_cl.EnqueueBarrierWithWaitList(stream->native, 1, (cl_event[]){event}, NULL));
}

static lac_status wait(void *event)
{
    return lac_cl_check(lac_cl.WaitForEvents(1, (cl_event[]){event}));
}

static lac_status query(void *event, bool *done)
{
    cl_int state = CL_QUEUED;
    CL_TRY(GetEventInfo(event, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof state, &state, NULL));
    *done = state <= CL_COMPLETE;
    return *done ? lac_cl_check(state) : LAC_OK;
}

static lac_status finish_time(cl_event event, cl_ulong *nanoseconds)
{
    cl_int error = lac_cl.GetEventProfilingInfo(event, CL_PROFILING_COMMAND_END,
                                                sizeof *nanoseconds, nanoseconds, NULL);
    if (error == CL_PROFILING_INFO_NOT_AVAILABLE)
        return lac_fail(LAC_ERROR_UNAVAILABLE, "the queue lacks CL_QUEUE_PROFILING_ENABLE");
    return lac_cl_check(error);
}

static lac_status elapsed(void *start, void *end, double *seconds)
{
    cl_ulong first = 0, last = 0;
    LAC_TRY(finish_time(start, &first));
    LAC_TRY(finish_time(end, &last));
    *seconds = (double)(int64_t)(last - first) * 1e-9;
    return LAC_OK;
}

static void forget(void *event)
{
    lac_cl.ReleaseEvent(event);
}

/* Drivers pin a mapped buffer that they allocated on the host. */
static lac_status pin(lac_stream *stream, size_t bytes, lac_pin *pin)
{
    const lac_opencl_device *device = lac_context_of(stream)->device;
    cl_int error = CL_SUCCESS;
    cl_mem buffer = lac_cl.CreateBuffer(device->context, CL_MEM_READ_WRITE | CL_MEM_ALLOC_HOST_PTR,
                                        bytes, NULL, &error);
    LAC_TRY(lac_cl_check(error));
    void *memory = lac_cl.EnqueueMapBuffer(stream->native, buffer, true, CL_MAP_READ | CL_MAP_WRITE,
                                           0, bytes, 0, NULL, NULL, &error);
    if (error)
        lac_cl.ReleaseMemObject(buffer);
    else
        *pin = (lac_pin){memory, buffer};
    return lac_cl_check(error);
}

static void unpin(lac_stream *stream, const lac_pin *pin)
{
    lac_cl.EnqueueUnmapMemObject(stream->native, pin->native, pin->memory, 0, NULL, NULL);
    lac_cl.Finish(stream->native);
    lac_cl.ReleaseMemObject(pin->native);
}

static bool reaches(const lac_context *context, const void *address)
{
    size_t offset = 0;
    cl_mem buffer = lac_cl_buffer(address, &offset);
    cl_context owner = NULL;
    return buffer &&
           !lac_cl.GetMemObjectInfo(buffer, CL_MEM_CONTEXT, sizeof(cl_context), &owner, NULL) &&
           owner == ((const lac_opencl_device *)context->device)->context;
}

static bool wants_staging(const lac_context *context, const void *host)
{
    (void)host;
    return !((const lac_opencl_device *)context->device)->shares_host_memory;
}

static lac_status start_copy(lac_stream *stream, void *to, const void *from, size_t bytes,
                             lac_direction direction)
{
    cl_command_queue queue = stream->native;
    size_t to_offset = 0, from_offset = 0;
    cl_mem target = direction == LAC_TO_HOST ? NULL : lac_cl_buffer(to, &to_offset);
    cl_mem source = direction == LAC_TO_DEVICE ? NULL : lac_cl_buffer(from, &from_offset);
    if ((direction != LAC_TO_HOST && !target) || (direction != LAC_TO_DEVICE && !source))
        return lac_cl_foreign_address();
    if (direction == LAC_WITHIN_DEVICE)
        return lac_cl_check(lac_cl.EnqueueCopyBuffer(queue, source, target, from_offset, to_offset,
                                                     bytes, 0, NULL, NULL));
    if (direction == LAC_TO_DEVICE)
        CL_TRY(EnqueueWriteBuffer(queue, target, false, to_offset, bytes, from, 0, NULL, NULL));
    else
        CL_TRY(EnqueueReadBuffer(queue, source, false, from_offset, bytes, to, 0, NULL, NULL));
    return lac_cl_check(lac_cl.Flush(queue));
}

const lac_queue_driver lac_opencl_queues = {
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
};
