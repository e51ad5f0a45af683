/* For kernels: the 16-bit storage types, in integer arithmetic that every device has. */
#ifndef LAC_CORE_HALF_H
#define LAC_CORE_HALF_H

#include "core/kernel.h"

typedef union {
    uint32_t bits;
    float real;
} float_word;

INLINE float float_of_bits(uint32_t bits)
{
    float_word word = {bits};
    return word.real;
}

INLINE uint32_t bits_of_float(float real)
{
    float_word word;
    word.real = real;
    return word.bits;
}

INLINE float float_of_bf16(uint16_t stored)
{
    return float_of_bits((uint32_t)stored << 16);
}

INLINE float float_of_f16(uint16_t stored)
{
    uint32_t sign = (stored & 0x8000U) << 16, rest = stored & 0x7fffU;
    uint32_t bits = rest < 0x400     ? bits_of_float((float)rest * 0x1p-24F) /* subnormal */
                    : rest >= 0x7c00 ? rest << 13 | 0x7f800000U              /* infinite or NaN */
                                     : (rest << 13) + (112U << 23);
    return float_of_bits(sign | bits);
}

/* Both round to nearest, ties to even. */
INLINE uint16_t bf16_of_float(float real)
{
    uint32_t bits = bits_of_float(real);
    if ((bits & 0x7fffffffU) > 0x7f800000U)
        return (uint16_t)(bits >> 16 | 0x40);
    return (uint16_t)((bits + 0x7fff + (bits >> 16 & 1)) >> 16);
}

INLINE uint16_t f16_of_float(float real)
{
    uint32_t sign = bits_of_float(real) >> 16 & 0x8000, rest = bits_of_float(real) & 0x7fffffffU;
    if (rest >= 143U << 23) /* 65536 or more */
        return (uint16_t)(sign | (rest > 0x7f800000U ? 0x7e00 : 0x7c00));
    if (rest < 113U << 23) /* subnormal: adding ½ leaves its bits at the bottom, rounded */
        return (uint16_t)(sign | (bits_of_float(float_of_bits(rest) + 0.5F) - bits_of_float(0.5F)));
    return (uint16_t)(sign | (rest - (112U << 23) + 0xfff + (rest >> 13 & 1)) >> 13);
}

#endif
