#ifndef LAC_FORMATS_BLOCKS_KERNELS_H
#define LAC_FORMATS_BLOCKS_KERNELS_H

#include "core/kernel.h"

/* Block sizes are tried on windows of rows, which most of them divide. */
enum { SAMPLE_WINDOW = 1680, LONGEST_SAMPLED_ROW = 512 };

typedef struct {
    GLOBAL const idx_t *offsets, *columns;
    GLOBAL idx_t *counts;        /* per block row, or one for the sample */
    GLOBAL idx_t *block_columns; /* NULL while counting */
    int64_t count;
    int64_t rows, entries, run, size;
    int64_t window_step; /* rows from one sampled window to the next */
} blocks_args, blocks_find_args, blocks_sample_args;

KERNEL_BY_INDEX(blocks_find);
KERNEL_BY_INDEX(blocks_sample);

#endif
