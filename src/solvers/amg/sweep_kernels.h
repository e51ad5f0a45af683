#ifndef LAC_SOLVERS_AMG_SWEEP_KERNELS_H
#define LAC_SOLVERS_AMG_SWEEP_KERNELS_H

#include "ops/csr_arrays.h"

typedef struct {
    idx_t *offsets, *columns; /* NULL columns while counting */
    val_t *values;
} split_arrays;

/* A = L + D + Lᴴ + C; see sweep.c. Each of `count` threads has `share` rows. */
typedef struct {
    csr_arrays a;
    const real_t *scales;
    split_arrays lower, cross;
    val_t *inverse_diagonal;
    const val_t *b;
    val_t *x, *work;
    int64_t count;
    int64_t rows, share;
} sweep_args, sweep_split_args, sweep_down_args, sweep_across_args, sweep_up_args;
KERNEL_BY_BOTH(sweep_split);
KERNEL_BY_BOTH(sweep_down);
KERNEL_BY_BOTH(sweep_across);
KERNEL_BY_BOTH(sweep_up);

#endif
