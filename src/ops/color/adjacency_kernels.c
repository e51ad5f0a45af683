/* The pattern of A + Aᵀ. Variants: index. Devices: any. */
#include "ops/color/adjacency_kernels.h"

#include "formats/cursor.h"

#ifdef LAC_CPU_CODE
/* Sets only the flag, with no search: in a symmetric pattern, the rows above row j meet its entries
 * left of the diagonal one after the other. next[j] is the one that is due. */
INLINE void mirror_sweep(const mirror_args *a)
{
    const idx_t *offsets = a->a.offsets, *columns = a->a.columns;
    idx_t *restrict next = a->missing;
    const int64_t rows = a->rows;
    for (int64_t row = 0; row < rows; row++)
        next[row] = offsets[row];
    next[rows] = 1;
    for (int64_t row = 0; row < rows; row++) {
        int64_t k = next[row], last = offsets[row + 1];
        if (k < last && columns[k] < row)
            return;
        for (k += k < last && columns[k] == row; k < last; k++) {
            idx_t j = columns[k], due = next[j]++;
            if (due == offsets[j + 1] || columns[due] != row)
                return;
        }
    }
    next[rows] = 0;
}
SERIAL_KERNEL(mirror_sweep)
#endif

/* Where rows share a shape, the image of a row's nth entry is the nth from the end of its own. */
INLINE bool is_lone(csr_arrays a, const cursor_t *row, int64_t k)
{
    idx_t i = (idx_t)row->segment, j = a.columns[k], first = a.offsets[j], last = a.offsets[j + 1];
    int64_t guess = last - 1 - (k - row->first);
    if (guess >= first && a.columns[guess] == i)
        return false;
    idx_t place = lower_bound(a.columns, first, last, i);
    return place == last || a.columns[place] != i;
}

INLINE void mirror_count(const mirror_args *a, int64_t item)
{
    cursor_t row = cursor_on_rows(a->a.offsets, a->rows);
    for (int64_t k = item * a->run; k < min64((item + 1) * a->run, a->entries); k++) {
        cursor_seek(&row, k);
        if (is_lone(a->a, &row, k)) {
            idx_atomic_add(&a->missing[a->a.columns[k]], 1);
            idx_atomic_max(&a->missing[a->rows], 1);
        }
    }
}
MAP_KERNEL(mirror_count)

INLINE void mirror_lengths(const mirror_args *a, int64_t row)
{
    a->offsets[row] = a->a.offsets[row + 1] - a->a.offsets[row] + a->missing[row];
}
MAP_KERNEL(mirror_lengths)

/* A row keeps its own entries first. The images follow in any order. */
INLINE void mirror_fill(const mirror_args *a, int64_t item)
{
    cursor_t row = cursor_on_rows(a->a.offsets, a->rows);
    for (int64_t k = item * a->run; k < min64((item + 1) * a->run, a->entries); k++) {
        cursor_seek(&row, k);
        idx_t j = a->a.columns[k];
        a->columns[a->offsets[row.segment] + k - row.first] = j;
        if (is_lone(a->a, &row, k))
            a->columns[a->offsets[j + 1] - idx_atomic_add(&a->missing[j], -1)] = (idx_t)row.segment;
    }
}
MAP_KERNEL(mirror_fill)

INLINE void narrow_indices(const narrow_indices_args *a, int64_t i)
{
    a->to[i] = (int32_t)a->from[i];
}
MAP_KERNEL(narrow_indices)

INLINE bool count_paths_begin(count_paths_args *a)
{
    (void)a;
    return true;
}

INLINE sums_t count_paths(const count_paths_args *a, int64_t row)
{
    real_t degree = (real_t)(a->offsets[row + 1] - a->offsets[row]);
    return sums_of(val_zero(), degree * degree, 0);
}

INLINE void count_paths_finish(const count_paths_args *a, sums_t sums)
{
    *a->paths = sums.first;
}
REDUCE_KERNEL(count_paths)
