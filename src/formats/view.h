/* A view is op(A) as canonical CSR, whatever A's format and attributes.
 *
 * It shares those of A's arrays that are right as they stand. Otherwise it owns a pattern, and a
 * map through which it gathers A's values again when they change. Its indices are of A's type,
 * unless that cannot count its entries. */
#ifndef LAC_FORMATS_VIEW_H
#define LAC_FORMATS_VIEW_H

#include "core/memory.h"
#include "formats/matrix.h"

/* Value k of a view is the sum of the source's values at positions[runs[k], runs[k + 1]). */
typedef struct {
    void *positions; /* see layout_kernels.h; NULL if value k comes from position k */
    void *runs;      /* NULL if each value has one source */
    bool conjugate;
    bool real_diagonal;
} lac_value_map;

typedef struct lac_view {
    lac_csr csr;              /* of a batch, the first matrix */
    const lac_matrix *source; /* not retained; NULL while the view is closed */
    lac_op op;
    lac_arena memory;
    bool gathers; /* the values are a copy */
    lac_value_map map;

    /* Elements from one matrix of a batch to the next. Separate patterns that had to be rebuilt
     * may differ in size, so each then has a view of its own in `members`; else that is NULL. */
    int64_t offsets_stride, columns_stride, values_stride;
    struct lac_view *members;
    int64_t member_count;
} lac_view;

/* Builds the view, current values included. A failure leaves it closed. */
lac_status lac_view_open(lac_stream *stream, const lac_matrix *source, lac_op op, lac_view *view);

/* Brings the values up to date. It neither allocates nor waits, so it can be captured. */
lac_status lac_view_refresh(lac_stream *stream, const lac_view *view);

/* One matrix of a batch. */
lac_csr lac_view_member(const lac_view *view, int64_t member);

/* Whether the matrix, or its transpose, stores all its entries in the order of canonical CSR. */
bool lac_ordered_as(const lac_matrix *matrix, bool transpose);

/* The first half of opening: the pattern, the map and room for the values, of `part`, which is the
 * source's description or one member's. Close the view after a failure too. */
lac_status lac_view_prepare(lac_stream *stream, const lac_matrix *source,
                            const lac_matrix_desc *part, bool transpose, bool conjugate,
                            lac_view *view);

/* Frees in the order of `stream`. Closing a closed or zeroed view does nothing. */
void lac_view_close(lac_stream *stream, lac_view *view);

#endif
