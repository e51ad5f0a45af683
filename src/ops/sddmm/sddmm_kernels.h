#ifndef LAC_OPS_SDDMM_KERNELS_H
#define LAC_OPS_SDDMM_KERNELS_H

#include "ops/spmv/operands.h"

/* Elements from one row of op(A), or column of op(B), to the next; and along it. */
typedef struct {
    int64_t across, along;
    int conjugate;
} sddmm_steps;

/* `vectors.y` is C's own values, which `positions` and `runs` map as in a lac_value_map. */
typedef struct {
    GLOBAL const idx_t *offsets, *columns, *positions, *runs;
    GLOBAL const val_t *a, *b;
    GLOBAL const val_t *products; /* for sddmm_store */
    spmv_vectors vectors;
    int64_t count;
    int64_t rows, entries, inner;
    sddmm_steps a_steps, b_steps;
    spmv_factors factors;
    int shift; /* sddmm_lanes gives each entry 1 << shift threads */
} sddmm_args, sddmm_reference_args, sddmm_parts_args, sddmm_lanes_args, sddmm_store_args;
KERNEL_BY_BOTH(sddmm_reference);
KERNEL_BY_BOTH(sddmm_parts);
KERNEL_BY_BOTH(sddmm_lanes);
KERNEL_BY_BOTH(sddmm_store);

#endif
