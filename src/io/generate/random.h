/* Random numbers for kernels. Each is a hash of the seed and of what it is for, so the order of
 * evaluation does not matter. */
#ifndef LAC_IO_GENERATE_RANDOM_H
#define LAC_IO_GENERATE_RANDOM_H

#include "core/kernel.h"

/* Element `position` of the SplitMix64 sequence that starts at `seed`. */
INLINE uint64_t random_bits(uint64_t seed, int64_t position)
{
    uint64_t z = seed + ((uint64_t)position + 1) * 0x9e3779b97f4a7c15UL;
    z = (z ^ (z >> 30)) * 0xbf58476d1ce4e5b9UL;
    z = (z ^ (z >> 27)) * 0x94d049bb133111ebUL;
    return z ^ (z >> 31);
}

INLINE uint64_t random_of_pair(uint64_t seed, int64_t first, int64_t second)
{
    return random_bits(random_bits(seed, first), second);
}

/* In [0, 1]. The product is exact, so fusing it with a later sum changes no bit. */
INLINE real_t random_unit(uint64_t bits)
{
    return (real_t)(int64_t)(bits >> 11) * (real_t)0x1p-53f;
}

#endif
