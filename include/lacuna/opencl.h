/* OpenCL's own handles.
 *
 * A device address on OpenCL stands for a buffer and an offset. Bytes may be added to it, but it
 * cannot be dereferenced. In a build without OpenCL these functions fail. */
#ifndef LACUNA_OPENCL_H
#define LACUNA_OPENCL_H

#include "lacuna/context.h"
#include "lacuna/stream.h"

LAC_BEGIN_DECLS

/* cl_command_queue and cl_mem point to these, so no OpenCL header is needed here. */
struct _cl_command_queue;
struct _cl_mem;

/* A context in the cl_context of an in-order queue, which it retains as its own stream. */
LAC_API lac_status lac_context_from_opencl(struct _cl_command_queue *queue,
                                           const lac_context_options *options,
                                           lac_context **context);

/* Retains another in-order queue of the context's cl_context and device. */
LAC_API lac_status lac_stream_from_opencl(lac_context *context, struct _cl_command_queue *queue,
                                          lac_stream **stream);

/* The queue is borrowed. clGetCommandQueueInfo gives its cl_context and device. */
LAC_API lac_status lac_stream_get_opencl(const lac_stream *stream,
                                         struct _cl_command_queue **queue);

/* Retains a buffer of the context's cl_context, and gives it an address to wrap. Forget the
 * address after the last use of the objects that wrap it. */
LAC_API lac_status lac_opencl_import(lac_context *context, struct _cl_mem *buffer, void **address);
LAC_API void lac_opencl_forget(void *address);

/* The borrowed buffer and the byte offset behind an address, such as lac_dense_values gives. */
LAC_API lac_status lac_opencl_locate(const void *address, struct _cl_mem **buffer, size_t *offset);

LAC_END_DECLS
#endif
