/* A magnitude is the leading 32 bits of a non-negative real. It keeps the whole range and six
 * digits, sorts as an integer with NaN last, and has one size for every value type. So kernels can
 * take its maximum with an integer atomic, and hand it to the host. */
#ifndef LAC_SOLVERS_MAGNITUDE_H
#define LAC_SOLVERS_MAGNITUDE_H

#include "core/kernel.h"

#ifdef LAC_KERNEL_CODE
INLINE int32_t magnitude_of(real_t value)
{
    return (int32_t)(real_bits(value) >> (8 * sizeof value - 32) & INT32_MAX);
}
#else
static inline double lac_magnitude_value(lac_value_type type, int64_t magnitude)
{
    union {
        uint64_t bits;
        double value;
    } wide = {(uint64_t)magnitude << 32};
    union {
        uint32_t bits;
        float value;
    } narrow = {(uint32_t)magnitude};
    return lac_real_type(type) == LAC_F64 ? wide.value : narrow.value;
}
#endif

#endif
