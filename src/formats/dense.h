/* Dense objects from the inside. */
#ifndef LAC_FORMATS_DENSE_H
#define LAC_FORMATS_DENSE_H

#include "core/context.h"
#include "lacuna/dense.h"

struct lac_dense {
    lac_object object;
    lac_dense_desc desc; /* defaults filled in */
    void *values;
    bool owned;
};

/* An owned, packed, column-major object whose values are not yet written. */
lac_status lac_dense_allocate(lac_context *context, int64_t rows, int64_t cols, lac_value_type type,
                              lac_dense **dense);

/* The same with the shape, type and order of `desc`. */
lac_status lac_dense_allocate_as(lac_context *context, const lac_dense_desc *desc,
                                 lac_dense **dense);

/* Queues a copy between objects of one shape and type on one device, whatever their layouts. */
lac_status lac_dense_repack(lac_stream *stream, lac_dense *target, const lac_dense *source);

/* Whether the elements fill their span with no gap. */
bool lac_dense_is_packed(const lac_dense *dense);

/* Elements from the first to just past the last. */
int64_t lac_dense_span(const lac_dense *dense);

static inline int64_t lac_dense_count(const lac_dense *dense)
{
    return dense->desc.rows * dense->desc.cols * dense->desc.batch;
}

/* Elements from one row to the next, and from one column to the next. */
static inline int64_t lac_row_step(const lac_dense *dense)
{
    return dense->desc.order == LAC_ROW_MAJOR ? dense->desc.leading : 1;
}

static inline int64_t lac_column_step(const lac_dense *dense)
{
    return dense->desc.order == LAC_ROW_MAJOR ? 1 : dense->desc.leading;
}

#endif
