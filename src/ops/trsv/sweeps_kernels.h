#ifndef LAC_OPS_TRSV_SWEEPS_KERNELS_H
#define LAC_OPS_TRSV_SWEEPS_KERNELS_H

#include "ops/trsv/sweeps.h"

enum { LEAST_SWEEP_WORK = 2048, LEAST_BLOCK_WORK = 512, MOST_BLOCK_WORK = 8192 };

typedef struct {
    csr_arrays a;
    sweep_plan *plan;
    int64_t count;
    triangle_shape shape;
    int64_t reach;      /* no dependency shorter than this crosses from one sweep to another */
    int64_t sweep_work; /* at least */
} sweeps_args, sweeps_cut_args, sweeps_needs_args;

/* Sets the plan's sweeps, blocks, turns and first_blocks. With a reach of 0, there is one sweep. */
KERNEL_BY_INDEX(sweeps_cut);
KERNEL_BY_INDEX(sweeps_needs);

#endif
