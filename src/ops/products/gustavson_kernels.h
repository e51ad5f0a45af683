#ifndef LAC_OPS_PRODUCTS_GUSTAVSON_KERNELS_H
#define LAC_OPS_PRODUCTS_GUSTAVSON_KERNELS_H

#include "ops/products/operands.h"

/* Threads take chunks of `chunk` rows from the counter `taken`, which starts at zero. */
typedef struct {
    int64_t rows, chunk;
} row_chunks;

/* The rows of a chunk before `end` have their words in the log, from `start` on. */
typedef struct {
    int64_t start, end;
} logged_rows;

enum { WORD_PADDING = 64 };

/* A bitmap of `window` words, a multiple of 1024, with its two summaries; whole cache lines. */
static inline int64_t bitmap_words(int64_t window)
{
    return window + window / 16;
}

/* Each thread has a bitmap of `window` words, a list of them with WORD_PADDING
 * to spare, and `log_length` words of the log, in which the counting pass leaves its rows for the
 * filling pass while there is room. The bitmaps are zero between rows. */
typedef struct {
    product_patterns m;
    packed_rows packed; /* of B; NULL arrays if it is not packed */
    const idx_t *shifts;
    idx_t *row_shifts; /* of C */
    int64_t *taken;
    uint32_t *bitmaps;
    int32_t *lists;
    idx_t *log; /* pairs of word and mask */
    logged_rows *logged;
    int64_t count;
    row_chunks chunks;
    int64_t cols, window, log_length;
} gustavson_pattern_args;
KERNEL_BY_INDEX(gustavson_pattern);

/* Each thread has `ring` sums, a power of two, which are zero between rows. */
typedef struct {
    stage_arrays m;
    const idx_t *shifts;
    int64_t *taken;
    val_t *sums;
    int64_t count;
    row_chunks chunks;
    int64_t ring;
    number_t alpha;
} gustavson_values_args;
KERNEL_BY_BOTH(gustavson_values);

#ifdef LAC_KERNEL_CODE
INLINE bool take_chunk(int64_t *taken, row_chunks chunks, int64_t *first, int64_t *last)
{
    *first = __atomic_fetch_add(taken, chunks.chunk, __ATOMIC_RELAXED);
    *last = min64(*first + chunks.chunk, chunks.rows);
    return *first < *last;
}
#endif

#endif
