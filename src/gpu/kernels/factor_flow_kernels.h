#ifndef LAC_GPU_KERNELS_FACTOR_FLOW_KERNELS_H
#define LAC_GPU_KERNELS_FACTOR_FLOW_KERNELS_H

#include "gpu/kernels/flow.h"
#include "ops/factor/rows.h"

enum {
    FACTOR_FLOW_SLICES = GROUP_SIZE / LEVEL_SLICE,
    FACTOR_PER_LANE = 2,                               /* entries, while a row has lanes to gain */
    FACTOR_ROOM = 4,                                   /* in shared memory, for each lane */
    FACTOR_LONGEST_SHARED = FACTOR_ROOM * LEVEL_SLICE, /* longer rows are worked on in `scratch` */
};

/* A group for each FACTOR_FLOW_SLICES slices. f.values and the ticket start unset. Without
 * levels, each slice is the row of its number. */
typedef struct {
    factor_arrays f;
    level_arrays levels;
    idx_t *ticket;
    val_t *scratch;
    int64_t count;
    int64_t slices;
    int64_t gate_levels; /* how long before its turn a group starts */
    factor_rules rules;
} factor_flow_args;
KERNEL_BY_BOTH(factor_flow);

#endif
