/* Variants: both. Devices: cuda. */
#include "gpu/cusparse/factor_staging_kernels.h"

INLINE void factor_load(const factor_load_args *args, int64_t row)
{
    factor_arrays f = args->f;
    load_row(f, args->rules, (idx_t)row, &f.values[f.offsets[row]], 0, 1);
    if (args->rules.cholesky)
        f.values[f.diagonals[row]] = val_make(val_re(f.values[f.diagonals[row]]), 0);
}
MAP_KERNEL(factor_load)

INLINE void factor_inspect(const factor_inspect_args *args, int64_t row)
{
    factor_arrays f = args->f;
    val_t *pivot = &f.values[f.diagonals[row]], boost = val_of(args->rules.boost);
    check_finite(f, args->rules, (idx_t)row);
    if (args->rules.cholesky) {
        if (row == args->zero_pivot || !(val_re(*pivot) > 0))
            blame_row(&f.outcome[FACTOR_BAD_PIVOT], args->count, row);
    } else if (val_re(boost) > 0 && val_is_zero(val_sub(*pivot, boost))) {
        idx_atomic_add(&f.outcome[FACTOR_BOOSTED], 1);
    } else {
        *pivot = settle_pivot(f, args->rules, (idx_t)row, *pivot);
    }
}
MAP_KERNEL(factor_inspect)
