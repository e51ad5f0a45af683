/* Finding and reporting zero pivots. */
#ifndef LAC_OPS_TRSV_PIVOT_H
#define LAC_OPS_TRSV_PIVOT_H

#include "ops/trsv/host.h"

/* LAC_ERROR_ZERO_PIVOT for the row that blame_row kept in `fault`, or LAC_OK if it kept none. The
 * message is "the pivot of row N " and then `defect`. */
lac_status lac_pivot_status(int64_t fault, int64_t rows, const char *defect);

/* The same for a `fault` on the device, which it waits for. */
lac_status lac_read_pivot_status(lac_stream *stream, lac_index_type index, const void *fault,
                                 int64_t rows, const char *defect);

/* Waits for a check of the triangle's diagonal. */
lac_status lac_check_pivots(lac_stream *stream, lac_csr_triangle triangle);

/* Whether a call may wait for the stream: its work is neither being captured nor held back. */
bool lac_may_wait(const lac_stream *stream);

#endif
