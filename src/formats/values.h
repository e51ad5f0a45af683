/* Moving values: through a map, or into another type. */
#ifndef LAC_FORMATS_VALUES_H
#define LAC_FORMATS_VALUES_H

#include "formats/view.h"

/* Fills the values of `batch` matrices of one pattern, packed, from sources `stride` apart. It
 * neither allocates nor waits. */
lac_status lac_gather_values(lac_stream *stream, const lac_csr *csr, lac_value_map map,
                             const void *source, int64_t batch, int64_t stride);

/* The same for one matrix, but it waits, and fails if a sum of finite values is not finite. */
lac_status lac_sum_values(lac_stream *stream, const lac_csr *csr, lac_value_map map,
                          const void *source);

/* On LAC_ERROR_OVERFLOW or LAC_ERROR_ARGUMENT, `fault` is the first value that does not fit, and
 * the message says why but not where. Otherwise it is -1. */
lac_status lac_retype(lac_stream *stream, void *to, lac_value_type to_type, const void *from,
                      lac_value_type from_type, int64_t count, int64_t *fault);

/* Puts the row and column of entry k before the current message, and returns `status`. */
lac_status lac_fail_at_entry(lac_stream *stream, const lac_csr *csr, bool transposed, int64_t k,
                             lac_status status);

#endif
