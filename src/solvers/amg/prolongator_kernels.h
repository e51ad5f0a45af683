#ifndef LAC_SOLVERS_AMG_PROLONGATOR_KERNELS_H
#define LAC_SOLVERS_AMG_PROLONGATOR_KERNELS_H

#include "ops/csr_arrays.h"

/* A row of T has an entry for each near-null vector; without those, a single 1. */
typedef struct {
    GLOBAL const idx_t *aggregates;
    GLOBAL const val_t *near_null;
    GLOBAL idx_t *offsets, *columns; /* NULL columns while counting */
    GLOBAL val_t *values;
    GLOBAL idx_t *keys, *members; /* the nodes, sorted by 1 + their aggregate */
    GLOBAL val_t *coarse_near_null;
    int64_t count;
    int64_t nodes, block, modes;
} tentative_args, tentative_rows_args, tentative_members_args, tentative_factor_args;
KERNEL_BY_BOTH(tentative_rows);
KERNEL_BY_BOTH(tentative_members);
KERNEL_BY_BOTH(tentative_factor);

/* S = I − ω D⁻¹A on a part of A's pattern that holds the diagonal. */
typedef struct {
    csr_arrays a;
    GLOBAL const val_t *inverse_diagonal;
    GLOBAL const idx_t *offsets, *columns;
    GLOBAL val_t *values;
    int64_t count;
    number_t omega;
} smoother_rows_args;
KERNEL_BY_BOTH(smoother_rows);

#endif
