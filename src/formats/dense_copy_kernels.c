/* Variants: none. Devices: any. */
#include "formats/dense_copy_kernels.h"

INLINE int64_t position(dense_steps steps, int64_t along, int64_t across, int64_t member)
{
    return along * steps.along + across * steps.across + member * steps.batch;
}

INLINE void dense_repack(const dense_repack_args *a, int64_t i)
{
    int64_t along = i % a->length, across = i / a->length % a->lines;
    int64_t member = i / a->length / a->lines;
    GLOBAL char *to = a->to + a->size * position(a->to_steps, along, across, member);
    GLOBAL const char *from = a->from + a->size * position(a->from_steps, along, across, member);
    if (a->size == 2)
        *(GLOBAL uint16_t *)to = *(GLOBAL const uint16_t *)from;
    for (int word = 0; word < a->size / 4; word++)
        ((GLOBAL uint32_t *)to)[word] = ((GLOBAL const uint32_t *)from)[word];
}
MAP_KERNEL(dense_repack)
