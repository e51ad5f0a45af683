#ifndef LAC_FORMATS_BLOCKS_KERNELS_H
#define LAC_FORMATS_BLOCKS_KERNELS_H

#include "core/kernel.h"

/* Sizes 1 to 8, 16 and 32 are tried, on windows of rows that hold whole blocks of each. */
enum { BLOCK_CANDIDATES = 10, SAMPLE_WINDOW = 3360, LONGEST_SAMPLED_ROW = 512 };
#define CANDIDATE_SIZE(i) ((i) < 8 ? (i) + 1 : 16 << ((i)-8))

typedef struct {
    GLOBAL const idx_t *offsets, *columns;
    GLOBAL idx_t *counts;        /* per block row, or per candidate */
    GLOBAL idx_t *block_columns; /* NULL while counting */
    int64_t count;
    int64_t rows, entries, run, size;
    int64_t window_step; /* rows from one sampled window to the next */
} blocks_args, blocks_find_args, blocks_sample_args;

KERNEL_BY_INDEX(blocks_find);
KERNEL_BY_INDEX(blocks_sample);

#endif
