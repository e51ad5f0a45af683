#ifndef LAC_GPU_KERNELS_SPGEMM_REPLAY_KERNELS_H
#define LAC_GPU_KERNELS_SPGEMM_REPLAY_KERNELS_H

#include "gpu/kernels/spgemm_leaders.h"

/* A team of `lanes` threads has a row at a time, and a group `rounds` rows for each of its teams.
 * Rows of more than `room` entries are left out. See slots_args. */
typedef struct {
    stage_arrays m;
    GLOBAL const idx_t *ranks, *shifts;
    GLOBAL const int64_t *starts;
    GLOBAL const void *slots;
    int64_t count;
    int64_t rows;
    number_t alpha;
    int32_t lanes, room, rounds;
} replay_args, replay_narrow_args, replay_wide_args;
KERNEL_BY_BOTH(replay_narrow);
KERNEL_BY_BOTH(replay_wide);

#endif
