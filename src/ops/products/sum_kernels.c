/* The values of sums and adjoints. Variants: both. Devices: any. */
#include "ops/products/sum_kernels.h"

/* Moves *at, in a row that ends at `end`, up to `column`, which is at most `reach` entries on.
 * Returns whether the row holds that column. */
INLINE bool advance(GLOBAL const idx_t *columns, idx_t *at, idx_t end, idx_t column, int reach)
{
    if (reach == 1)
        *at += *at < end && columns[*at] < column;
    else
        *at = lower_bound(columns, *at, (idx_t)min64((int64_t)*at + reach, end), column);
    return *at < end && columns[*at] == column;
}

/* C = alpha A + beta B on the union of their patterns. With beta = 0, B's values are never read. */
INLINE void merge_values(const merge_values_args *args, int64_t item)
{
    stage_arrays m = args->m;
    int lanes = args->lanes;
    int64_t row = item >> count_bits((uint32_t)lanes - 1);
    val_t alpha = val_of_scalar(m.alpha_at, args->alpha);
    val_t beta = val_of_scalar(args->beta_at, args->beta);
    idx_t p = m.a.offsets[row], a_end = m.a.offsets[row + 1];
    idx_t q = m.b.offsets[row], b_end = val_is_zero(beta) ? q : m.b.offsets[row + 1];
    for (int64_t k = m.c.offsets[row] + (item & (lanes - 1)); k < m.c.offsets[row + 1];
         k += lanes) {
        val_t sum = val_zero();
        if (advance(m.a.columns, &p, a_end, m.c.columns[k], lanes))
            sum = val_mul(alpha, m.a.values[p]);
        if (advance(m.b.columns, &q, b_end, m.c.columns[k], lanes))
            sum = val_fma(beta, m.b.values[q], sum);
        m.values[k] = sum;
    }
}
MAP_KERNEL(merge_values)

INLINE void conjugate_value(const conjugate_value_args *args, int64_t k)
{
    args->values[k] = val_conj(args->values[k]);
}
MAP_KERNEL(conjugate_value)
