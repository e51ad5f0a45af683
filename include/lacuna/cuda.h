/* CUDA's own handles. A device address on CUDA is an ordinary device pointer.
 *
 * In a build without CUDA these functions refuse every context, as they do one on another device.
 */
#ifndef LACUNA_CUDA_H
#define LACUNA_CUDA_H

#include "lacuna/stream.h"

LAC_BEGIN_DECLS

/* cudaStream_t points to this, so no CUDA header is needed here. */
struct CUstream_st;

/* Borrows a stream of the context's device; NULL is the default stream. It must outlive the
 * handle, and the time that a context, plan or kernel is set to it. */
LAC_API lac_status lac_stream_from_cuda(lac_context *context, struct CUstream_st *native,
                                        lac_stream **stream);

LAC_API lac_status lac_stream_get_cuda(const lac_stream *stream, struct CUstream_st **native);

LAC_END_DECLS
#endif
