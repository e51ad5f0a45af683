/* For kernels: reproducible random numbers. */
#ifndef LAC_OPS_COLOR_SCRAMBLE_H
#define LAC_OPS_COLOR_SCRAMBLE_H

#include "core/kernel.h"

/* MurmurHash3's finaliser. It is one-to-one. */
INLINE uint32_t scramble(uint32_t word)
{
    word = (word ^ word >> 16) * 0x85ebca6bU;
    word = (word ^ word >> 13) * 0xc2b2ae35U;
    return word ^ word >> 16;
}

#endif
