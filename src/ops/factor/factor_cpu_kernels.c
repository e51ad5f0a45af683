/* Variants: both. Devices: cpu. */
#include "ops/factor/factor_cpu_kernels.h"

/* The factor's entry (row, column), or 0 outside its pattern. */
INLINE val_t entry(factor_arrays f, idx_t row, idx_t column)
{
    idx_t last = f.offsets[row + 1], k = lower_bound(f.columns, f.offsets[row], last, column);
    return k < last && f.columns[k] == column ? f.values[k] : val_zero();
}

/* Each entry by its definition: a_ij - Σ l_ik u_kj over k below both i and j, then divided by u_jj
 * if it is one of L. For IC(0), u_kj is conj(l_jk). */
INLINE void factor_reference(const factor_reference_args *args)
{
    factor_arrays f = args->f;
    for (idx_t i = 0; i < args->rules.rows; i++) {
        load_row(f, args->rules, i, &f.values[f.offsets[i]], 0, 1);
        for (idx_t at = f.offsets[i]; at < f.offsets[i + 1]; at++) {
            idx_t j = f.columns[at];
            val_t rest = f.values[at];
            for (idx_t k = f.offsets[i]; f.columns[k] < min64(i, j); k++) {
                val_t u = args->rules.cholesky ? val_conj(entry(f, j, f.columns[k]))
                                               : entry(f, f.columns[k], j);
                rest = val_less(rest, f.values[k], u);
            }
            f.values[at] = j < i    ? val_div(rest, entry(f, j, j))
                           : j == i ? settle_pivot(f, args->rules, i, rest)
                                    : rest;
        }
        check_finite(f, args->rules, i);
    }
}
SERIAL_KERNEL(factor_reference)

/* The current row, spread out by column. That spares the branches of matching two patterns. */
typedef struct {
    val_t *values;
    int64_t mask;
} ring;

INLINE val_t *at_column(ring r, idx_t column)
{
    return &r.values[column & r.mask];
}

/* Whether to go through all of the pivot row's run, or to leap over most of it. */
INLINE bool comparable(entry_pairs p)
{
    return (p.other_end - p.other) / 16 <= p.own_end - p.own;
}

/* Stores a final entry. `check` stays 0 while they are all finite. */
INLINE val_t keep(factor_arrays f, idx_t k, val_t value, real_t *check)
{
    *check += 0 * val_re(value) + (VAL_IS_COMPLEX ? 0 * val_im(value) : 0);
    return f.values[k] = value;
}

/* The fill lands in the ring too, where nothing reads it. */
INLINE val_t spread_lu(factor_arrays f, idx_t row, const val_t *source, val_t pivot, ring r,
                       real_t *check)
{
    idx_t first = f.offsets[row], diagonal = f.diagonals[row], last = f.offsets[row + 1];
    for (idx_t k = first; k < last; k++)
        *at_column(r, f.columns[k]) = source[k - first];
    *at_column(r, row) = pivot;
    for (idx_t k = first; k < diagonal; k++) {
        entry_pairs p = pairs_of(f, false, row, k);
        val_t l = keep(f, k, val_div(*at_column(r, f.columns[k]), f.values[p.other - 1]), check);
        if (comparable(p)) {
            for (int64_t q = p.other; q < p.other_end; q++)
                *at_column(r, f.columns[q]) = val_less(*at_column(r, f.columns[q]), l, f.values[q]);
            continue;
        }
        for (; find_pair(f.columns, &p); p.own++, p.other++)
            *at_column(r, f.columns[p.own]) =
                val_less(*at_column(r, f.columns[p.own]), l, f.values[p.other]);
    }
    for (idx_t k = diagonal + 1; k < last; k++)
        keep(f, k, *at_column(r, f.columns[k]), check);
    return *at_column(r, row);
}

/* The ring holds the row of L so far, and zeros elsewhere. */
INLINE val_t spread_cholesky(factor_arrays f, idx_t row, const val_t *source, real_t pivot, ring r,
                             real_t *check)
{
    idx_t first = f.offsets[row], diagonal = f.diagonals[row];
    for (idx_t k = first; k < diagonal; k++) {
        entry_pairs p = pairs_of(f, true, row, k);
        val_t l = source[k - first], more = val_zero();
        if (comparable(p)) {
            int64_t q = p.other_end; /* columns before the row's first meet only zeros */
            for (; q - 2 >= p.other && f.columns[q - 1] >= f.columns[first]; q -= 2) {
                l = val_less(l, *at_column(r, f.columns[q - 1]), val_conj(f.values[q - 1]));
                more = val_less(more, *at_column(r, f.columns[q - 2]), val_conj(f.values[q - 2]));
            }
            if (q > p.other)
                l = val_less(l, *at_column(r, f.columns[q - 1]), val_conj(f.values[q - 1]));
        } else {
            for (; find_pair(f.columns, &p); p.own++, p.other++)
                l = val_less(l, f.values[p.own], val_conj(f.values[p.other]));
        }
        l = val_scale(1 / val_re(f.values[p.other_end]), val_add(l, more));
        *at_column(r, f.columns[k]) = keep(f, k, l, check);
        pivot -= val_abs2(l);
    }
    for (idx_t k = first; k < diagonal; k++)
        *at_column(r, f.columns[k]) = val_zero();
    return val_make(pivot, 0);
}

/* As factor_row, but in one pass from A's values to the factor's. */
INLINE void spread_row(factor_arrays f, const factor_rules *rules, idx_t row, ring r)
{
    idx_t below = f.diagonals[row] - f.offsets[row];
    const val_t *source = &f.a.values[f.a.offsets[row]];
    if (!stores_diagonal(f.a, row, below)) {
        source = &f.values[f.offsets[row]];
        load_row(f, *rules, row, &f.values[f.offsets[row]], 0, 1);
    }
    real_t check = 0;
    val_t pivot = val_scale(val_re(val_of(rules->scale)), source[below]);
    pivot = rules->cholesky ? spread_cholesky(f, row, source, val_re(pivot), r, &check)
                            : spread_lu(f, row, source, pivot, r, &check);
    keep(f, f.diagonals[row], settle_pivot(f, *rules, row, pivot), &check);
    if (check != 0)
        blame_row(&f.outcome[FACTOR_NOT_FINITE], rules->rows, row);
}

INLINE void factor_sweeps(const factor_sweeps_args *args, int64_t part)
{
    ring r = {args->rings ? &args->rings[part * args->ring_size] : NULL, args->ring_size - 1};
    for (sweep_walk walk = {0}; next_block(args->sweeps, args->rules.rows, &walk);) {
        for (idx_t row = (idx_t)walk.first; row < walk.last; row++) {
            if (r.values)
                spread_row(args->f, &args->rules, row, r);
            else
                factor_row(args->f, args->rules, row);
        }
    }
}
PARTS_KERNEL(factor_sweeps)

/* An underflow in l is magnified by u. */
INLINE void add_product(const factor_judge_args *args, idx_t at, val_t l, val_t u)
{
    args->product[at] = val_fma(l, u, args->product[at]);
    args->bounds[at] += (REAL_EPSILON * val_abs(l) + REAL_MIN) * val_abs(u) + REAL_MIN;
}

/* Elimination is backward stable: |L U - A| ≤ γ |L| |U| on the pattern. */
INLINE void factor_judge(const factor_judge_args *args, int64_t item)
{
    factor_arrays f = args->f;
    bool cholesky = args->rules.cholesky;
    idx_t row = (idx_t)item, first = f.offsets[row], diagonal = f.diagonals[row];
    load_row(f, args->rules, row, &args->wanted[first], 0, 1);
    for (idx_t k = first; k < diagonal + cholesky; k++) {
        add_product(args, k, f.values[k], f.values[f.diagonals[f.columns[k]]]);
        for (entry_pairs p = pairs_of(f, cholesky, row, k); find_pair(f.columns, &p);
             p.own++, p.other++) {
            if (cholesky)
                add_product(args, k, f.values[p.own], val_conj(f.values[p.other]));
            else
                add_product(args, p.own, f.values[k], f.values[p.other]);
        }
    }
    for (idx_t k = first; k < f.offsets[row + 1]; k++) {
        if (!cholesky && k >= diagonal)
            add_product(args, k, val_one(), f.values[k]);
        args->bounds[k] *= (real_t)(diagonal - first + 4) * (VAL_IS_COMPLEX ? 2 : 1);
    }
    if (cholesky)
        args->wanted[diagonal] = val_make(val_re(args->wanted[diagonal]), 0);
    real_t boost = val_re(val_of(args->rules.boost));
    real_t boosted = cholesky ? REAL(sqrt)(boost) : boost;
    if (val_abs(val_sub(f.values[diagonal], val_make(boosted, 0))) < 4 * REAL_EPSILON * boosted)
        args->wanted[diagonal] = args->product[diagonal];
}
MAP_KERNEL(factor_judge)
