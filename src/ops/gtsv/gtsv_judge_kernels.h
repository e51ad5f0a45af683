#ifndef LAC_OPS_GTSV_JUDGE_KERNELS_H
#define LAC_OPS_GTSV_JUDGE_KERNELS_H

#include "ops/gtsv/system.h"

/* `bands` is rows × 3, column-major: lower, diagonal and upper. */
typedef struct {
    csr_arrays a;
    val_t *bands;
    const val_t *x, *b;
    val_t *product;
    real_t *bounds;
    int64_t count;
    int64_t rows;
} gtsv_bands_args, gtsv_judge_args;

/* The three middle diagonals of A, into zeros. */
KERNEL_BY_BOTH(gtsv_bands);

/* The product with x, and how far from b rounding can put it. */
KERNEL_BY_BOTH(gtsv_judge);

#endif
