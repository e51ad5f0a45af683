/* A row of a product's pattern is a union of rows of B, taken in 32-column words (see packed_rows).
 */
#ifndef LAC_GPU_KERNELS_SPGEMM_UNIONS_H
#define LAC_GPU_KERNELS_SPGEMM_UNIONS_H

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

#ifdef LAC_KERNEL_CODE
enum { LOADS = 4 }; /* words that a thread has in flight */

INLINE idx_t end_of_row(const row_union_args *args, idx_t k)
{
    return args->packed.ends ? args->packed.ends[k] : args->m.b.offsets[k + 1];
}

INLINE idx_t word_at(const row_union_args *args, idx_t q, uint32_t *mask)
{
    if (args->packed.ends) {
        *mask = args->packed.masks[q];
        return args->packed.words[q];
    }
    *mask = 1U << (args->m.b.columns[q] & 31);
    return args->m.b.columns[q] >> 5;
}
#endif

#endif
