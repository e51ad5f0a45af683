/* What every SpMM kernel takes. */
#ifndef LAC_OPS_SPMM_OPERANDS_H
#define LAC_OPS_SPMM_OPERANDS_H

#include "ops/spmv/operands.h"

/* How an array of f32 values is stored. Other types are always stored as they are. */
enum { STORED_AS_IS, STORED_AS_F16, STORED_AS_BF16 };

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
#include "core/half.h"

/* A kernel calls its loop with a constant `storage`, so that the usual case pays nothing. */
#define MAY_BE_HALF (!VAL_IS_DOUBLE && !VAL_IS_COMPLEX)

INLINE val_t load_stored(GLOBAL const val_t *array, int64_t i, int storage)
{
    if (!MAY_BE_HALF || storage == STORED_AS_IS)
        return array[i];
    uint16_t stored = ((GLOBAL const uint16_t *)array)[i];
    return val_make(storage == STORED_AS_F16 ? float_of_f16(stored) : float_of_bf16(stored), 0);
}

/* y[i] = alpha sum + beta y[i] */
INLINE void store_element(spmv_output out, int64_t i, val_t sum, int storage)
{
    if (!MAY_BE_HALF || storage == STORED_AS_IS) {
        store_row(out, i, sum);
        return;
    }
    val_t old = val_is_zero(out.beta) ? val_zero() : load_stored(out.y, i, storage);
    float result = (float)val_re(val_fma(out.beta, old, val_mul(out.alpha, sum)));
    ((GLOBAL uint16_t *)out.y)[i] =
        storage == STORED_AS_F16 ? f16_of_float(result) : bf16_of_float(result);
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
