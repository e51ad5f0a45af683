/* Which couplings matter. Variants: both. Devices: any. */
#include "solvers/amg/strength_kernels.h"

#include "solvers/entries.h"

/* Rows and columns are scaled to a unit diagonal first, so the units of a node's unknowns do not
 * matter, and no square leaves the range. */
INLINE void condense_blocks(const condense_blocks_args *a, int64_t node)
{
    idx_t first = a->offsets[node], last = a->offsets[node + 1];
    for (idx_t k = first; k < last; k++)
        a->norms[k] = val_zero();
    for (int64_t row = node * a->block; row < (node + 1) * a->block; row++) {
        idx_t k = a->a.offsets[row], end = a->a.offsets[row + 1];
        for (idx_t place = first; k < end; place++) {
            int64_t limit = (a->columns[place] + 1) * a->block;
            real_t squares = val_re(a->norms[place]);
            for (; k < end && a->a.columns[k] < limit; k++) {
                real_t scale = a->row_scales[row] * a->row_scales[a->a.columns[k]];
                squares += val_abs2(val_scale(scale, a->a.values[k]));
            }
            a->norms[place] = val_make(squares, 0);
        }
    }
    for (idx_t k = first; k < last; k++)
        a->norms[k] = val_make(REAL(sqrt)(val_re(a->norms[k])), 0);
    a->scales[node] = 1;
}
MAP_KERNEL(condense_blocks)

/* The same bits from either side of a symmetric matrix. */
INLINE real_t coupling(csr_arrays a, GLOBAL const real_t *scales, int64_t node, idx_t k)
{
    return val_size(a.values[k]) * (scales[node] * scales[a.columns[k]]);
}

INLINE real_t larger(real_t a, real_t b)
{
    return a > b ? a : b;
}

INLINE void largest_coupling(const strength_args *a, int64_t node)
{
    real_t largest = 0;
    for (idx_t k = a->a.offsets[node]; k < a->a.offsets[node + 1]; k++)
        largest = larger(largest, a->a.columns[k] == node ? 0 : coupling(a->a, a->scales, node, k));
    a->largest[node] = largest;
}
MAP_KERNEL(largest_coupling)

INLINE void list_strong(const strength_args *a, int64_t node)
{
    real_t share = val_re(val_of(a->share)), own = a->largest[node];
    idx_t place = a->columns ? a->offsets[node] : 0;
    for (idx_t k = a->a.offsets[node], last = a->a.offsets[node + 1]; k < last; k++) {
        idx_t other = a->a.columns[k];
        real_t bar = share * larger(own, a->largest[other]);
        bool strong = (other == node) | (coupling(a->a, a->scales, node, k) > bar);
        if (a->columns && strong)
            a->columns[place] = other;
        place += strong;
    }
    if (!a->columns)
        a->offsets[node] = place;
}
MAP_KERNEL(list_strong)

INLINE void join_closest(const join_closest_args *a, int64_t node)
{
    idx_t aggregate = a->before[node];
    real_t closest = 0;
    if (aggregate < 0) {
        for (idx_t k = a->a.offsets[node]; k < a->a.offsets[node + 1]; k++) {
            idx_t theirs = a->before[a->a.columns[k]];
            real_t size = coupling(a->a, a->scales, node, k);
            if (theirs >= 0 && size > closest) {
                closest = size;
                aggregate = theirs;
            }
        }
    }
    a->after[node] = aggregate;
}
MAP_KERNEL(join_closest)
