/* Variants: both. Devices: any. */
#include "solvers/precond/jacobi_kernels.h"
#include "solvers/entries.h"

INLINE val_t divisor_of(const jacobi_invert_args *a, idx_t row)
{
    if (a->divisor != BY_ROW_NORM) {
        val_t diagonal = entry_at(a->offsets, a->columns, a->values, row, row);
        return a->divisor == BY_DIAGONAL ? diagonal : val_make(val_abs(diagonal), 0);
    }
    real_t norm = 0;
    for (idx_t k = a->offsets[row]; k < a->offsets[row + 1]; k++)
        norm = REAL(hypot)(norm, val_abs(a->values[k]));
    return val_make(norm > 0 ? norm : 1, 0);
}

INLINE void jacobi_invert(const jacobi_invert_args *a, int64_t row)
{
    a->inverse[row] = val_div(val_one(), divisor_of(a, (idx_t)row));
}
MAP_KERNEL(jacobi_invert)
