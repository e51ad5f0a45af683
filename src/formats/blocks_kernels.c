/* Variants: index. Devices: any. */
#include "formats/blocks_kernels.h"

#include "formats/cursor.h"

/* Whether entry k, of row `row`, is the first of its block. */
INLINE bool leads(const blocks_args *a, idx_t row, int64_t k, idx_t size)
{
    idx_t left = a->columns[k] / size * size;
    if (k > a->offsets[row] && a->columns[k - 1] >= left)
        return false;
    idx_t top = row / size * size;
    if (row > top) { /* in a dense block, the entry above is as far into its row as this one */
        int64_t twin = k - (a->offsets[row] - a->offsets[row - 1]);
        if (twin < a->offsets[row] && a->columns[twin] == a->columns[k])
            return false;
    }
    for (idx_t above = row - 1; above >= top; above--) {
        idx_t last = a->offsets[above + 1],
              at = lower_bound(a->columns, a->offsets[above], last, left);
        if (at < last && a->columns[at] - left < size)
            return false;
    }
    return true;
}

INLINE void blocks_find(const blocks_args *a, int64_t item)
{
    cursor_t row = cursor_on_rows(a->offsets, a->rows);
    idx_t size = (idx_t)a->size;
    for (int64_t k = item * a->run, last = min64(k + a->run, a->entries); k < last; k++) {
        cursor_seek(&row, k);
        if (!leads(a, (idx_t)row.segment, k, size))
            continue;
        idx_t place = idx_atomic_add(a->counts + (idx_t)row.segment / size, 1);
        if (a->block_columns)
            a->block_columns[place] = a->columns[k] / size;
    }
}
MAP_KERNEL(blocks_find)

INLINE void blocks_sample(const blocks_args *a, int64_t item)
{

    int64_t row = item / SAMPLE_WINDOW * a->window_step + item % SAMPLE_WINDOW;
    if (row >= a->rows)
        return;
    int64_t first = a->offsets[row], last = min64(a->offsets[row + 1], first + LONGEST_SAMPLED_ROW);
    idx_t blocks = 0;
    for (int64_t k = first; k < last; k++)
        blocks += leads(a, (idx_t)row, k, (idx_t)a->size);
    if (blocks)
        idx_atomic_add(a->counts, blocks);
}
MAP_KERNEL(blocks_sample)
