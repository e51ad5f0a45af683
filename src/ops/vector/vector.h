/* Vector operations on bare, contiguous device arrays. They neither allocate nor wait. */
#ifndef LAC_OPS_VECTOR_H
#define LAC_OPS_VECTOR_H

#include "ops/task.h"

/* y = alpha x + beta y. A NULL x stands for ones. */
lac_status lac_array_axpby(lac_stream *stream, lac_value_type type, int64_t count, lac_scalar alpha,
                           const void *x, lac_scalar beta, void *y);

lac_status lac_strided_axpby(lac_stream *stream, lac_value_type type, int64_t count,
                             lac_scalar alpha, const void *x, int64_t x_step, lac_scalar beta,
                             void *y, int64_t y_step);

/* Each writes one value of `type` to `result` on the device. The norm is safe from overflow. */
lac_status lac_array_dot(lac_stream *stream, lac_value_type type, int64_t count, const void *x,
                         const void *y, void *result);
lac_status lac_array_norm(lac_stream *stream, lac_value_type type, int64_t count, const void *x,
                          void *result);

/* Waits for one value of `type` from the device. */
lac_status lac_read_scalar(lac_stream *stream, lac_value_type type, const void *value,
                           lac_scalar *scalar);

#endif
