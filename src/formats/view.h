/* A view is op(A) as canonical CSR, whatever A's format and attributes.
 *
 * Where A is that already, the view is A's own arrays. Otherwise it owns a pattern, and a map
 * through which it gathers A's values again when they change. */
#ifndef LAC_FORMATS_VIEW_H
#define LAC_FORMATS_VIEW_H

#include "core/memory.h"
#include "formats/matrix.h"

typedef struct {
    lac_csr csr;
    const lac_matrix *source; /* not retained; NULL while the view is closed */
    lac_op op;
    lac_arena memory;
} lac_view;

/* Builds the view, current values included. A failure leaves it closed. */
lac_status lac_view_open(lac_stream *stream, const lac_matrix *source, lac_op op, lac_view *view);

/* Brings the values up to date. It neither allocates nor waits, so it can be captured. */
lac_status lac_view_refresh(lac_stream *stream, const lac_view *view);

/* Frees in the order of `stream`. Closing a closed or zeroed view does nothing. */
void lac_view_close(lac_stream *stream, lac_view *view);

#endif
