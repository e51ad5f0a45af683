/* SpMV by tiles of equally many entries, whatever the rows' lengths. */
#ifndef LAC_GPU_SPMV_TILED_KERNELS_H
#define LAC_GPU_SPMV_TILED_KERNELS_H

#include "ops/spmv/operands.h"

/* A tile has this many for each thread of its group, which makes 16 KB of double products. */
#define THREAD_ENTRIES(value_size) ((value_size) > 8 ? 4 : 8)

/* A column is its tile's base plus 16 bits, unless those say to look in the CSR array. */
enum { FAR_COLUMN = 0xffff };

/* A tile owns the rows that begin in it. What comes before the first is the tail of an earlier row.
 */
typedef struct __attribute__((aligned(16))) {
    int64_t first_row, base;
    int64_t rows;
    int64_t shift; /* 1 << shift threads add up each row */
} tile_t;

/* An item of tile_describe is a tile, and one of tile_compress an entry. */
enum { TILE_MOST_ROWS, TILE_FAR_COLUMNS, TILE_FIGURES };
typedef struct {
    csr_arrays a;
    GLOBAL tile_t *tiles;
    GLOBAL uint16_t *near;
    GLOBAL idx_t *figures;
    int64_t count;
    int64_t rows, entries;
} tile_pattern_args, tile_describe_args, tile_compress_args;
KERNEL_BY_BOTH(tile_describe);
KERNEL_BY_BOTH(tile_compress);

/* A group of spmv_tiled takes a tile. An item of spmv_tails is a tile too, and adds the tails of
 * the row that runs out of it. `near` may be NULL. */
typedef struct {
    csr_arrays a;
    spmv_vectors vectors;
    GLOBAL const tile_t *tiles;
    GLOBAL const uint16_t *near;
    GLOBAL val_t *tails;
    int64_t count;
    int64_t entries;
    spmv_factors factors;
} spmv_tiled_args, spmv_tails_args;
KERNEL_BY_BOTH(spmv_tiled);
KERNEL_BY_BOTH(spmv_tails);

#endif
