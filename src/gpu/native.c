/* Adopting and giving back native streams, which needs neither vendor's library. */
#include "core/call.h"
#include "core/stream.h"
#include "gpu/gpu.h"
#include "lacuna/cuda.h"
#include "lacuna/opencl.h"

lac_status lac_check_driver(const void *handle, const lac_driver *driver)
{
    const lac_context *context = lac_context_of(handle);
    if (context->driver->kind == driver->kind)
        return LAC_OK;
    return lac_fail(LAC_ERROR_ARGUMENT, "the context is on %s, not on %s", context->name,
                    driver->name);
}

/* The stream that is adopted may be one that the caller is capturing. */
static lac_status adopt(lac_context *context, const lac_driver *driver, void *native,
                        lac_stream **stream)
{
    LAC_TRY(lac_check_driver(context, driver));
    return lac_stream_open(context, true, native, stream);
}

lac_status lac_stream_from_cuda(lac_context *context, struct CUstream_st *native,
                                lac_stream **stream)
{
    LAC_REQUIRE(stream);
    *stream = NULL;
    return LAC_CALL(context, adopt(context, &lac_cuda_driver, native, stream));
}

lac_status lac_stream_from_opencl(lac_context *context, struct _cl_command_queue *queue,
                                  lac_stream **stream)
{
    LAC_REQUIRE(stream);
    *stream = NULL;
    LAC_REQUIRE(queue);
    return LAC_CALL(context, adopt(context, &lac_opencl_driver, queue, stream));
}

lac_status lac_context_from_opencl(struct _cl_command_queue *queue,
                                   const lac_context_options *options, lac_context **context)
{
    LAC_REQUIRE(context);
    *context = NULL;
    LAC_REQUIRE(queue);
    return lac_context_open(&lac_opencl_driver, 0, queue, options, context);
}

lac_status lac_stream_get_cuda(const lac_stream *stream, struct CUstream_st **native)
{
    LAC_REQUIRE(native);
    *native = NULL;
    LAC_REQUIRE(stream);
    LAC_TRY(lac_check_driver(stream, &lac_cuda_driver));
    *native = stream->native;
    return LAC_OK;
}

lac_status lac_stream_get_opencl(const lac_stream *stream, struct _cl_command_queue **queue)
{
    LAC_REQUIRE(queue);
    *queue = NULL;
    LAC_REQUIRE(stream);
    LAC_TRY(lac_check_driver(stream, &lac_opencl_driver));
    *queue = stream->native;
    return LAC_OK;
}
