#ifndef LAC_GPU_KERNELS_TRSV_FLOW_KERNELS_H
#define LAC_GPU_KERNELS_TRSV_FLOW_KERNELS_H

#include "gpu/kernels/flow.h"

enum { TRSV_FLOW_THREADS = 512, TRSV_FLOW_SLICES = TRSV_FLOW_THREADS / LEVEL_SLICE };
enum { TRSV_PER_LANE = 4 }; /* entries that a thread holds in registers */

/* A group for each `repeats` columns and each TRSV_FLOW_SLICES slices. */
typedef struct {
    const val_t *values;
    const idx_t *sources;
    level_arrays levels;
    trsv_vectors vectors;
    idx_t *ticket; /* starts unset */
    val_t *solved; /* each column of x by position; starts unset */
    int64_t count;
    int64_t slices, repeats;
    triangle_shape shape;
    trsv_layout layout;
} trsv_flow_args;
KERNEL_BY_BOTH(trsv_flow);

#endif
