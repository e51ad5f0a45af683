#ifndef LAC_GPU_KERNELS_SPGEMM_PLAN_KERNELS_H
#define LAC_GPU_KERNELS_SPGEMM_PLAN_KERNELS_H

#include "gpu/kernels/spgemm_leaders.h"

/* One item for each row; for follow_columns, `lanes` items. */
typedef struct {
    product_patterns m;
    leader_rows leaders;
    GLOBAL const idx_t *shifts;
    int64_t count;
    int32_t lanes;
} leaders_args, mark_leader_args, list_leader_args, follow_length_args, follow_columns_args;
KERNEL_BY_INDEX(mark_leader);
KERNEL_BY_INDEX(list_leader);
KERNEL_BY_INDEX(follow_length);
KERNEL_BY_INDEX(follow_columns);

/* A slot is the place in its row of C where a multiplication goes. Each leader whose row has at
 * most `room` entries lists those of its multiplications, except twins', from starts[leader] on.
 * One item for each leader; for record_slots, `lanes` items. */
typedef struct {
    product_patterns m;
    leader_rows leaders;
    GLOBAL const idx_t *shifts;
    GLOBAL int64_t *starts;
    GLOBAL void *slots;
    int64_t count;
    int32_t lanes, room, wide;
} slots_args, count_slots_args, record_slots_args;
KERNEL_BY_INDEX(count_slots);
KERNEL_BY_INDEX(record_slots);

/* Cuts C every `length` values. With `kept`, it keeps and counts only the tiles that touch a row of
 * more than `room` entries. */
typedef struct {
    GLOBAL const idx_t *offsets;
    GLOBAL value_tile *tiles;
    GLOBAL idx_t *kept;
    int64_t count;
    int64_t rows;
    int32_t length, room;
} cut_tile_args;
KERNEL_BY_INDEX(cut_tile);

#endif
