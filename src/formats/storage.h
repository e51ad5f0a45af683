/* For kernels: values that may be stored in 16 bits. Such arrays go with the f32 variants. */
#ifndef LAC_FORMATS_STORAGE_H
#define LAC_FORMATS_STORAGE_H

#include "core/kernel.h"

enum { STORED_PLAIN, STORED_F16, STORED_BF16 };

#ifndef LAC_KERNEL_CODE
static inline int lac_storage(lac_value_type type)
{
    return type == LAC_F16 ? STORED_F16 : type == LAC_BF16 ? STORED_BF16 : STORED_PLAIN;
}
#else
#include "core/half.h"

INLINE float widen(uint16_t stored, int storage)
{
    return storage == STORED_BF16 ? float_of_bf16(stored) : float_of_f16(stored);
}

INLINE uint16_t narrow(float real, int storage)
{
    return storage == STORED_BF16 ? bf16_of_float(real) : f16_of_float(real);
}

INLINE val_t load_value(GLOBAL const val_t *values, int storage, int64_t i)
{
    if (LAC_VARIANT < 2 && storage)
        return val_make(widen(((GLOBAL const uint16_t *)values)[i], storage), 0);
    return values[i];
}

INLINE void store_value(GLOBAL val_t *values, int storage, int64_t i, val_t value)
{
    if (LAC_VARIANT < 2 && storage)
        ((GLOBAL uint16_t *)values)[i] = narrow((float)val_re(value), storage);
    else
        values[i] = value;
}
#endif

#endif
