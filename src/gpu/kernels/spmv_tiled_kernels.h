/* SpMV by tiles of equally many entries, whatever the rows' lengths. */
#ifndef LAC_GPU_SPMV_TILED_KERNELS_H
#define LAC_GPU_SPMV_TILED_KERNELS_H

#include "ops/spmv/operands.h"

/* A tile has this many for each thread of its group, which makes 16 KB of double products. */
#define THREAD_ENTRIES(value_size) ((value_size) > 8 ? 4 : 8)

/* A tile owns the rows that begin in it. What comes before the first is the tail of an earlier row.
 */
typedef struct __attribute__((aligned(16))) {
    int64_t first_row;
    int32_t rows;
    int32_t shift; /* 1 << shift threads add up each row */
} tile_t;

/* An item is a tile. */
typedef struct {
    GLOBAL const idx_t *offsets;
    GLOBAL tile_t *tiles;
    GLOBAL idx_t *most_rows;
    int64_t count;
    int64_t rows, entries;
} tile_describe_args;
KERNEL_BY_BOTH(tile_describe);

/* A group of spmv_tiled takes a tile. An item of spmv_tails is a tile too, and adds the tails of
 * the row that runs out of it. */
typedef struct {
    csr_arrays a;
    spmv_vectors vectors;
    GLOBAL const tile_t *tiles;
    GLOBAL val_t *tails;
    int64_t count;
    int64_t entries;
    spmv_factors factors;
} spmv_tiled_args, spmv_tails_args;
KERNEL_BY_BOTH(spmv_tiled);
KERNEL_BY_BOTH(spmv_tails);

#endif
