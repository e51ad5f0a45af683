/* Transposition by counting. A thread keeps counters only for the columns that its entries span, so
 * on a banded matrix all the threads together need about one per column.
 *
 * Variants: both. Devices: cpu. */
#include "formats/transpose_kernels.h"

#include "formats/cursor.h"

#include <string.h>

enum { SAMPLE = 4096, SAMPLE_LINES = 1024, COLUMNS_PER_LINE = 8 };

INLINE int64_t share_start(int64_t total, int64_t part, int64_t parts)
{
    return total / parts * part + min64(part, total % parts);
}

/* Plays a stretch of the columns through a small cache. */
static bool mostly_misses(const idx_t *columns, int64_t length)
{
    idx_t lines[SAMPLE_LINES] = {0};
    int64_t misses = 0;
    for (int64_t k = 0; k < length; k++) {
        idx_t line = columns[k] / COLUMNS_PER_LINE;
        misses += lines[line % SAMPLE_LINES] != line;
        lines[line % SAMPLE_LINES] = line;
    }
    return 2 * misses > length;
}

INLINE void transpose_survey(const transpose_args *a, int64_t part)
{
    int64_t first = share_start(a->entries, part, a->count),
            last = share_start(a->entries, part + 1, a->count);
    idx_t low = IDX_MAX, high = -1;
    for (int64_t k = first; k < last; k++) {
        low = a->columns[k] < low ? a->columns[k] : low;
        high = a->columns[k] > high ? a->columns[k] : high;
    }
    int64_t middle = first + (last - first) / 2;
    a->parts[part].low = first < last ? low : 0;
    a->parts[part].high = high + 1;
    a->parts[part].scattered =
        first < last && mostly_misses(a->columns + middle, min64(SAMPLE, last - middle));
}
PARTS_KERNEL(transpose_survey)

INLINE void transpose_count(const transpose_args *a, int64_t number)
{
    transpose_part part = a->parts[number];
    int64_t last = share_start(a->entries, number + 1, a->count);
    memset(part.cursors, 0, (size_t)(part.high - part.low) * sizeof(idx_t));
    for (int64_t k = share_start(a->entries, number, a->count); k < last; k++)
        part.cursors[a->columns[k] - part.low]++;
}
PARTS_KERNEL(transpose_count)

/* Adds up the counts of a share of the columns, and leaves each thread those before its own. */
INLINE void transpose_total(const transpose_args *a, int64_t share)
{
    int64_t first = share_start(a->cols, share, a->count),
            last = share_start(a->cols, share + 1, a->count);
    memset(a->to_offsets + first, 0, (size_t)(last - first) * sizeof(idx_t));
    for (int64_t number = 0; number < a->count; number++) {
        transpose_part part = a->parts[number];
        for (int64_t j = max64(first, part.low), end = min64(last, part.high); j < end; j++) {
            idx_t count = part.cursors[j - part.low];
            part.cursors[j - part.low] = a->to_offsets[j];
            a->to_offsets[j] += count;
        }
    }
}
PARTS_KERNEL(transpose_total)

INLINE void transpose_scatter(const transpose_args *a, int64_t number)
{
    transpose_part part = a->parts[number];
    for (int64_t j = part.low; j < part.high; j++)
        part.cursors[j - part.low] += a->to_offsets[j];
    cursor_t row = cursor_on_rows(a->offsets, a->rows);
    int64_t last = share_start(a->entries, number + 1, a->count);
    for (int64_t k = share_start(a->entries, number, a->count); k < last;) {
        cursor_seek(&row, k);
        for (int64_t end = min64(row.last, last); k < end; k++) {
            idx_t to = part.cursors[a->columns[k] - part.low]++;
            a->to_columns[to] = (idx_t)row.segment;
            a->to_values[to] = a->values[k];
            prefetch_next_line(a->to_columns + to);
            prefetch_next_line(a->to_values + to);
        }
    }
}
PARTS_KERNEL(transpose_scatter)
