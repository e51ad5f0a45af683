/* What every SpMM kernel takes. */
#ifndef LAC_OPS_SPMM_OPERANDS_H
#define LAC_OPS_SPMM_OPERANDS_H

#include "formats/storage.h"
#include "ops/spmv/operands.h"

/* Elements from one row, one column and one matrix of a batch to the next. */
typedef struct {
    int64_t row, column, member;
} block_steps;

typedef struct {
    int64_t rows, columns; /* of Y */
    block_steps x, y;
    int64_t offsets_stride, columns_stride, values_stride; /* of a batch of A */
    spmv_factors factors;
    int input_storage, output_storage;
} spmm_shape;

#ifdef LAC_KERNEL_CODE
/* y[i] = alpha sum + beta y[i] */
INLINE void store_element(spmv_output out, int64_t i, val_t sum, int storage)
{
    val_t result = val_mul(out.alpha, sum);
    if (!val_is_zero(out.beta))
        result = val_fma(out.beta, load_value(out.y, storage, i), result);
    store_value(out.y, storage, i, result);
}

INLINE int64_t element_at(block_steps steps, int64_t member, int64_t row, int64_t column)
{
    return member * steps.member + row * steps.row + column * steps.column;
}

/* The pattern of one matrix of a batch. Its values start at member × values_stride. */
INLINE csr_arrays member_pattern(csr_arrays a, const spmm_shape *shape, int64_t member)
{
    a.offsets += member * shape->offsets_stride;
    a.columns += member * shape->columns_stride;
    return a;
}
#endif

#endif
