/* For kernels: small functions of single values and entries. */
#ifndef LAC_SOLVERS_ENTRIES_H
#define LAC_SOLVERS_ENTRIES_H

#include "core/kernel.h"

#ifdef LAC_KERNEL_CODE
/* |re| + |im|: within √2 of the modulus, and far cheaper. */
INLINE real_t val_size(val_t a)
{
    return VAL_IS_COMPLEX ? REAL(fabs)(val_re(a)) + REAL(fabs)(val_im(a)) : val_abs(a);
}

/* In [-0.5, 0.5), from a hash of i. */
INLINE real_t noise(int64_t i)
{
    uint32_t bits = ((uint32_t)i + 1) * 0x9e3779b1U;
    bits = (bits ^ bits >> 15) * 0x85ebca6bU;
    return (real_t)(int32_t)(bits >> 8) / (1 << 24) - (real_t)0.5F;
}

/* Zero where nothing is stored. The bisection has no branch to mispredict. */
INLINE val_t entry_at(GLOBAL const idx_t *offsets, GLOBAL const idx_t *columns,
                      GLOBAL const val_t *values, idx_t row, idx_t column)
{
    idx_t k = offsets[row], length = offsets[row + 1] - k;
    for (; length > 1; length -= length / 2)
        k += (columns[k + length / 2] <= column) * (length / 2);
    return length && columns[k] == column ? values[k] : val_zero();
}
#endif

#endif
