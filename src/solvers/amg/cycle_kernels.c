/* Variants: both. Devices: any. */
#include "solvers/amg/cycle_kernels.h"

#include "solvers/entries.h"

INLINE bool cycle_relax_begin(cycle_relax_args *a)
{
    (void)a;
    return true;
}

INLINE void cycle_relax(const cycle_relax_args *a, int64_t i)
{
    val_t factor = val_scale(val_re(val_of(a->weight)), a->inverse_diagonal[i]);
    a->x[i] = a->product ? val_fma(factor, val_sub(a->b[i], a->product[i]), a->x[i])
                         : val_mul(factor, a->b[i]);
}
VECTOR_KERNEL(cycle_relax)

INLINE void coarsest_spread(const coarsest_args *a, int64_t element)
{
    int i = (int)element % a->rows, j = (int)element / a->rows;
    a->after[element] = entry_at(a->a.offsets, a->a.columns, a->a.values, i, j);
}
MAP_KERNEL(coarsest_spread)

/* A step of Gauss-Jordan inversion. A pivot that is only rounding error drops its row and column,
 * which gives a singular matrix a generalised inverse. */
INLINE void coarsest_eliminate(const coarsest_args *a, int64_t element)
{
    int n = a->rows, p = a->pivot, i = (int)element % n, j = (int)element / n;
    val_t pivot = a->before[p * n + p];
    bool usable = val_size(pivot) > (real_t)(8 + n) * REAL_EPSILON * a->masses[p];
    val_t top = j == p ? val_one() : a->before[j * n + p];
    val_t scaled = usable ? val_div(top, pivot) : val_zero();
    val_t old = j == p ? val_zero() : a->before[element];
    a->after[element] = i == p ? scaled : val_sub(old, val_mul(a->before[p * n + i], scaled));
}
MAP_KERNEL(coarsest_eliminate)

INLINE void coarsest_solve(const coarsest_solve_args *a, int64_t i)
{
    val_t sum = val_zero();
    for (int64_t j = 0; j < a->count; j++)
        sum = val_fma(a->inverse[j * a->count + i], a->b[j], sum);
    a->x[i] = sum;
}
MAP_KERNEL(coarsest_solve)
