#ifndef LAC_OPS_PRODUCTS_SUM_KERNELS_H
#define LAC_OPS_PRODUCTS_SUM_KERNELS_H

#include "ops/products/operands.h"

/* `lanes` neighbouring items share a row. */
typedef struct {
    stage_arrays m;
    GLOBAL const val_t *beta_at;
    int64_t count;
    number_t alpha, beta;
    int32_t lanes;
} merge_values_args;
KERNEL_BY_BOTH(merge_values);

typedef struct {
    GLOBAL val_t *values;
    int64_t count;
} conjugate_value_args;
KERNEL_BY_BOTH(conjugate_value);

#endif
