#ifndef LAC_OPS_COLOR_ADJACENCY_KERNELS_H
#define LAC_OPS_COLOR_ADJACENCY_KERNELS_H

#include "ops/csr_arrays.h"

/* An entry (i, j) is lone if (j, i) is not stored. A + Aᵀ is A and the mirror images of those. */
typedef struct {
    csr_arrays a;
    GLOBAL idx_t *missing; /* images that each row lacks; then one flag: whether any does */
    GLOBAL idx_t *offsets, *columns;
    int64_t count;
    int64_t rows, entries, run; /* an item is a row, or a run of entries */
} mirror_args, mirror_sweep_args, mirror_count_args, mirror_lengths_args, mirror_fill_args;
KERNEL_BY_INDEX(mirror_sweep);
KERNEL_BY_INDEX(mirror_count);
KERNEL_BY_INDEX(mirror_lengths);
KERNEL_BY_INDEX(mirror_fill);

typedef struct {
    GLOBAL const idx_t *from;
    GLOBAL int32_t *to;
    int64_t count;
} narrow_indices_args;
KERNEL_BY_INDEX(narrow_indices);

typedef struct {
    GLOBAL const idx_t *offsets;
    GLOBAL real_t *paths;
    int64_t count;
} count_paths_args;
KERNEL_BY_INDEX(count_paths);

#endif
