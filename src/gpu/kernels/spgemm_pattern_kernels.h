#ifndef LAC_GPU_KERNELS_SPGEMM_PATTERN_KERNELS_H
#define LAC_GPU_KERNELS_SPGEMM_PATTERN_KERNELS_H

#include "gpu/kernels/spgemm_leaders.h"

enum {
    HASH_THREADS = 128,
    FEWEST_LANES = 4,
    WORDS_PER_LANE = 6, /* that a team's table takes... */
    CELLS_PER_LANE = 8, /* ...in this many cells */
    MOST_BITMAP_WORDS = 4096,
};

/* The long rows that have been listed, and taken in each pass. */
enum { LISTED, COUNTED, FILLED, ROW_COUNTERS };

/* Both kernels count `rows`, or fill them once there are columns to fill.
 *
 * In hash_rows a team of `lanes` threads has a row, and `row_lanes` of them share a row of B. While
 * counting, it lists the rows that exceed its table or `most_steps` in `long_rows`.
 * In bitmap_rows a group has one of those at a time, and each thread `run` words of its bitmap. */
typedef struct {
    product_patterns m;
    packed_rows packed;       /* of B; NULL arrays if it is not packed */
    GLOBAL const idx_t *rows; /* `row_count` of them; NULL for all */
    GLOBAL idx_t *long_rows, *counters;
    int64_t count;
    int64_t row_count;
    int64_t words; /* that a row of B can span */
    int32_t lanes, row_lanes, most_steps, run;
} row_union_args, hash_rows_args, bitmap_rows_args;
KERNEL_BY_INDEX(hash_rows);
KERNEL_BY_INDEX(bitmap_rows);

#endif
