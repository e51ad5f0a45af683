/* Host scalars of any value type, for peers that take them by address. */
#ifndef LAC_BENCH_COMMON_SCALARS_H
#define LAC_BENCH_COMMON_SCALARS_H

#include "lacuna/types.h"

static inline const void *peer_one(lac_value_type type)
{
    static const _Alignas(8) float narrow[2] = {1, 0};
    static const _Alignas(16) double wide[2] = {1, 0};
    return type == LAC_F32 || type == LAC_C64 ? (const void *)narrow : wide;
}

static inline const void *peer_zero(void)
{
    static const _Alignas(16) double zero[2] = {0, 0};
    return zero;
}

#endif
