/* For kernels: single entries of canonical CSR. */
#ifndef LAC_SOLVERS_ENTRIES_H
#define LAC_SOLVERS_ENTRIES_H

#include "core/kernel.h"

#ifdef LAC_KERNEL_CODE
/* |re| + |im|: within √2 of the modulus, and far cheaper. */
INLINE real_t val_size(val_t a)
{
    return VAL_IS_COMPLEX ? REAL(fabs)(val_re(a)) + REAL(fabs)(val_im(a)) : val_abs(a);
}

/* Zero where nothing is stored. */
INLINE val_t entry_at(GLOBAL const idx_t *offsets, GLOBAL const idx_t *columns,
                      GLOBAL const val_t *values, idx_t row, idx_t column)
{
    idx_t end = offsets[row + 1], k = lower_bound(columns, offsets[row], end, column);
    return k < end && columns[k] == column ? values[k] : val_zero();
}
#endif

#endif
