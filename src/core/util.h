/* Small helpers for host code. */
#ifndef LAC_CORE_UTIL_H
#define LAC_CORE_UTIL_H

#include "lacuna/types.h"

#include <inttypes.h>

#define LAC_COUNT(array) (sizeof(array) / sizeof((array)[0]))

static inline int64_t lac_min(int64_t a, int64_t b)
{
    return a < b ? a : b;
}

static inline int64_t lac_max(int64_t a, int64_t b)
{
    return a > b ? a : b;
}

static inline int64_t lac_ceil_div(int64_t a, int64_t b)
{
    return a / b + (a % b != 0);
}

/* &array[index] for elements of `size` bytes, on any device. */
static inline void *lac_element(const void *array, int64_t index, size_t size)
{
    return index ? (char *)array + index * (int64_t)size : (void *)array;
}

static inline bool lac_is_storage_type(lac_value_type type)
{
    return type == LAC_F16 || type == LAC_BF16;
}

/* The type of a value's real part. */
static inline lac_value_type lac_real_type(lac_value_type type)
{
    return type == LAC_C64 ? LAC_F32 : type == LAC_C128 ? LAC_F64 : type;
}

#endif
