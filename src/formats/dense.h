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
