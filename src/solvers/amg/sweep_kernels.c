/* Each sweep reads a value and an index for each pair of entries. Variants: both. Devices: cpu. */
#include "solvers/amg/sweep_kernels.h"

enum { AHEAD = 256 }; /* entries by which loads run ahead */

INLINE int64_t part_end(const sweep_args *a, int64_t part)
{
    return min64((part + 1) * a->share, a->rows);
}

/* A row's entries of L are [first, diagonal); those of C lie before `first` and from `last` on. */
typedef struct {
    idx_t first, diagonal, last;
} row_cuts;

INLINE row_cuts cut_row(const sweep_args *a, int64_t part, int64_t row)
{
    const idx_t *columns = a->a.columns;
    row_cuts cuts = {a->a.offsets[row], 0, a->a.offsets[row + 1]};
    while (columns[cuts.first] < part * a->share)
        cuts.first++;
    while (columns[cuts.last - 1] >= part_end(a, part))
        cuts.last--;
    for (cuts.diagonal = cuts.first; columns[cuts.diagonal] < row;)
        cuts.diagonal++;
    return cuts;
}

INLINE idx_t copy_entries(csr_arrays a, idx_t first, idx_t last, split_arrays to, idx_t place)
{
    for (idx_t k = first; k < last; k++, place++) {
        to.columns[place] = a.columns[k];
        to.values[place] = a.values[k];
    }
    return place;
}

/* Returns the factor by which D exceeds the row's diagonal entry. */
INLINE real_t fill_cross(const sweep_args *a, int64_t row, row_cuts cuts)
{
    idx_t first = a->cross.offsets[row];
    idx_t own = copy_entries(a->a, a->a.offsets[row], cuts.first, a->cross, first);
    idx_t last = copy_entries(a->a, cuts.last, a->a.offsets[row + 1], a->cross, own + 1);
    real_t sum = 0;
    for (idx_t k = first; k < last; k++)
        sum += k == own ? 0 : val_abs(a->cross.values[k]) * a->scales[a->cross.columns[k]];
    real_t excess = sum * a->scales[row] / 2;
    a->cross.columns[own] = (idx_t)row;
    a->cross.values[own] = val_scale(-excess, a->a.values[cuts.diagonal]);
    return 1 + excess;
}

INLINE void sweep_split(const sweep_args *a, int64_t part)
{
    for (int64_t row = part * a->share; row < part_end(a, part); row++) {
        row_cuts cuts = cut_row(a, part, row);
        idx_t outside = a->a.offsets[row + 1] - a->a.offsets[row] - (cuts.last - cuts.first);
        if (!a->lower.columns) {
            a->lower.offsets[row] = cuts.diagonal - cuts.first;
            a->cross.offsets[row] = outside + (outside > 0);
            continue;
        }
        copy_entries(a->a, cuts.first, cuts.diagonal, a->lower, a->lower.offsets[row]);
        if (outside > 0)
            a->inverse_diagonal[row] =
                val_scale(1 / fill_cross(a, row, cuts), a->inverse_diagonal[row]);
    }
}
PARTS_KERNEL(sweep_split)

/* x[row] = (start − L[row, :] x) / D[row], and work −= L[row, :]ᴴ x[row]. */
INLINE void relax_row(const sweep_args *a, int64_t row, val_t start, int ahead)
{
    const idx_t *columns = a->lower.columns;
    const val_t *values = a->lower.values;
    int64_t first = a->lower.offsets[row], last = a->lower.offsets[row + 1];
    __builtin_prefetch(&columns[first + ahead]);
    val_t even = val_zero(), odd = val_neg(start); /* two chains hide the latency of addition */
    int64_t k = first;
    for (; k + 2 <= last; k += 2) {
        __builtin_prefetch(&values[k + ahead]);
        even = val_fma(values[k], a->x[columns[k]], even);
        odd = val_fma(values[k + 1], a->x[columns[k + 1]], odd);
    }
    val_t sum = val_add(even, odd);
    if (k < last)
        sum = val_fma(values[k], a->x[columns[k]], sum);
    val_t x = a->x[row] = val_mul(val_neg(a->inverse_diagonal[row]), sum);
#pragma GCC unroll 4
    for (k = first; k < last; k++)
        a->work[columns[k]] = val_sub(a->work[columns[k]], val_mul(val_conj(values[k]), x));
}

/* x = (D + L)⁻¹ b, and work = −Lᴴ x. */
INLINE void sweep_down(const sweep_args *a, int64_t part)
{
    for (int64_t row = part * a->share; row < part_end(a, part); row++) {
        a->work[row] = val_zero();
        relax_row(a, row, a->b[row], AHEAD);
    }
}
PARTS_KERNEL(sweep_down)

/* work = b − C x; without b, work −= C x. */
INLINE void sweep_across(const sweep_args *a, int64_t part)
{
    for (int64_t row = part * a->share; row < part_end(a, part); row++) {
        if (a->b)
            a->work[row] = a->b[row];
        for (idx_t k = a->cross.offsets[row]; k < a->cross.offsets[row + 1]; k++)
            a->work[row] =
                val_sub(a->work[row], val_mul(a->cross.values[k], a->x[a->cross.columns[k]]));
    }
}
PARTS_KERNEL(sweep_across)

/* x = (D + Lᴴ)⁻¹ (work − L x) */
INLINE void sweep_up(const sweep_args *a, int64_t part)
{
    for (int64_t row = part_end(a, part) - 1; row >= part * a->share; row--)
        relax_row(a, row, a->work[row], -AHEAD);
}
PARTS_KERNEL(sweep_up)
