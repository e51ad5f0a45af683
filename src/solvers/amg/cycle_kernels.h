#ifndef LAC_SOLVERS_AMG_CYCLE_KERNELS_H
#define LAC_SOLVERS_AMG_CYCLE_KERNELS_H

#include "ops/csr_arrays.h"

/* x += weight D⁻¹ (b − product). Without a product, x is taken as zero. */
typedef struct {
    GLOBAL const val_t *inverse_diagonal, *b, *product;
    GLOBAL val_t *x;
    int64_t count;
    number_t weight;
} cycle_relax_args;
KERNEL_BY_BOTH(cycle_relax);

/* The last level's matrix, dense and column-major, on the way to its inverse. */
typedef struct {
    csr_arrays a;
    GLOBAL const real_t *masses;
    GLOBAL const val_t *before;
    GLOBAL val_t *after;
    int64_t count;
    int rows, pivot;
} coarsest_args, coarsest_spread_args, coarsest_eliminate_args;
KERNEL_BY_BOTH(coarsest_spread);
KERNEL_BY_BOTH(coarsest_eliminate);

typedef struct {
    GLOBAL const val_t *inverse, *b;
    GLOBAL val_t *x;
    int64_t count;
} coarsest_solve_args;
KERNEL_BY_BOTH(coarsest_solve);

#endif
