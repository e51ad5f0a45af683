#ifndef LAC_GPU_KERNELS_SPGEMM_SEARCH_KERNELS_H
#define LAC_GPU_KERNELS_SPGEMM_SEARCH_KERNELS_H

#include "gpu/kernels/spgemm_leaders.h"

/* A group for each tile. A piece is a tile within one long row. */
typedef struct {
    stage_arrays m;
    GLOBAL const value_tile *tiles;
    int64_t count;
    number_t alpha;
} search_args, search_tile_args, search_piece_args;
KERNEL_BY_BOTH(search_tile);
KERNEL_BY_BOTH(search_piece);

#endif
