/* The two factors of the prolongator. Variants: both. Devices: any. */
#include "solvers/amg/prolongator_kernels.h"

INLINE void tentative_rows(const tentative_args *a, int64_t node)
{
    int64_t aggregate = a->aggregates[node];
    int64_t length = aggregate < 0 ? 0 : a->near_null ? a->modes : 1;
    for (int64_t part = 0, row = node * a->block; part < a->block; part++, row++) {
        if (!a->columns)
            a->offsets[row] = (idx_t)length;
        for (int64_t i = 0; a->columns && i < length; i++) {
            int64_t k = a->offsets[row] + i;
            a->columns[k] = (idx_t)(aggregate * a->modes + (a->near_null ? i : part));
            a->values[k] = a->near_null ? a->near_null[row * a->modes + i] : val_one();
        }
    }
}
MAP_KERNEL(tentative_rows)

INLINE void tentative_members(const tentative_args *a, int64_t node)
{
    a->keys[node] = a->aggregates[node] + 1;
    a->members[node] = (idx_t)node;
}
MAP_KERNEL(tentative_members)

/* The rows of T that belong to one aggregate: those of members[first, last). */
typedef struct {
    idx_t first, last;
} span;

INLINE GLOBAL val_t *rows_of(const tentative_args *a, idx_t member)
{
    return &a->values[a->offsets[a->members[member] * a->block]];
}

INLINE val_t mode_dot(const tentative_args *a, span rows, int64_t i, int64_t j)
{
    val_t sum = val_zero();
    for (idx_t member = rows.first; member < rows.last; member++) {
        GLOBAL const val_t *row = rows_of(a, member);
        for (int64_t part = 0; part < a->block; part++, row += a->modes)
            sum = val_fma(val_conj(row[i]), row[j], sum);
    }
    return sum;
}

/* Mode j becomes `keep` times itself, less `factor` times mode i. */
INLINE void mode_update(const tentative_args *a, span rows, int64_t j, real_t keep, val_t factor,
                        int64_t i)
{
    for (idx_t member = rows.first; member < rows.last; member++) {
        GLOBAL val_t *row = rows_of(a, member);
        for (int64_t part = 0; part < a->block; part++, row += a->modes)
            row[j] = val_sub(val_scale(keep, row[j]), val_mul(factor, row[i]));
    }
}

/* Gram-Schmidt on an aggregate: Q stays in T, and R is the next level's near-null vectors. A mode
 * that depends on the earlier ones here, as rotations do on two nodes, becomes zero. */
INLINE void tentative_factor(const tentative_args *a, int64_t aggregate)
{
    span rows = {lower_bound(a->keys, 0, (idx_t)a->nodes, (idx_t)aggregate + 1),
                 lower_bound(a->keys, 0, (idx_t)a->nodes, (idx_t)aggregate + 2)};
    GLOBAL val_t *r = &a->coarse_near_null[aggregate * a->modes * a->modes];
    for (int64_t j = 0; j < a->modes; j++) {
        real_t removed = 0;
        for (int64_t i = 0; i < a->modes; i++) {
            val_t overlap = i < j ? mode_dot(a, rows, i, j) : val_zero();
            if (i < j)
                mode_update(a, rows, j, 1, overlap, i);
            r[i * a->modes + j] = overlap;
            removed += val_abs2(overlap);
        }
        real_t left = val_re(mode_dot(a, rows, j, j));
        real_t norm = left > 16 * REAL_EPSILON * removed ? REAL(sqrt)(left) : 0;
        mode_update(a, rows, j, norm > 0 ? 1 / norm : 0, val_zero(), j);
        r[j * a->modes + j] = val_make(norm, 0);
    }
}
MAP_KERNEL(tentative_factor)

/* What is left out goes to the diagonal, so S does to a constant what it would with all of A. */
INLINE void smoother_rows(const smoother_rows_args *a, int64_t row)
{
    val_t factor = val_neg(val_mul(val_of(a->omega), a->inverse_diagonal[row])), own = val_one();
    idx_t place = a->offsets[row], last = a->offsets[row + 1], diagonal = -1;
    for (idx_t k = a->a.offsets[row], end = a->a.offsets[row + 1]; k < end; k++) {
        idx_t column = a->a.columns[k];
        val_t value = val_mul(factor, a->a.values[k]);
        bool kept = place < last && a->columns[place] == column;
        if (place < last)
            a->values[place] = value;
        own = val_add(own, kept && column != row ? val_zero() : value);
        diagonal = column == row ? place : diagonal;
        place += kept;
    }
    if (diagonal >= 0)
        a->values[diagonal] = own;
}
MAP_KERNEL(smoother_rows)
