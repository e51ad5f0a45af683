#ifndef LAC_GPU_KERNELS_BY_LEVELS_KERNELS_H
#define LAC_GPU_KERNELS_BY_LEVELS_KERNELS_H

#include "gpu/kernels/level_arrays.h"
#include "ops/factor/rows.h"

/* run.groups groups for each column. */
typedef struct {
    csr_arrays a;
    level_arrays levels;
    trsv_vectors vectors;
    int64_t count;
    level_run run;
    triangle_shape shape;
    trsv_layout layout;
} trsv_by_levels_args;
KERNEL_BY_BOTH(trsv_by_levels);

typedef struct {
    factor_arrays f;
    level_arrays levels;
    int64_t count;
    level_run run;
    factor_rules rules;
} factor_by_levels_args;
KERNEL_BY_BOTH(factor_by_levels);

#endif
