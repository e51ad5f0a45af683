/* Variants: none. Devices: any. */
#include "ops/reorder/permutation_kernels.h"

INLINE void invert_order(const invert_order_args *a, int64_t i)
{
    a->place[a->order[i]] = i;
}
MAP_KERNEL(invert_order)

INLINE void group_keys(const group_args *a, int64_t row)
{
    a->keys[row] = a->colors[row];
    a->order[row] = row;
}
MAP_KERNEL(group_keys)

/* Every colour is used, so each one's end is the start of the next. */
INLINE void group_starts(const group_args *a, int64_t i)
{
    if (i + 1 == a->count || a->keys[i + 1] != a->keys[i])
        a->starts[a->keys[i] + 1] = i + 1;
}
MAP_KERNEL(group_starts)
