#ifndef LAC_OPS_REORDER_PERMUTATION_KERNELS_H
#define LAC_OPS_REORDER_PERMUTATION_KERNELS_H

#include "core/kernel.h"

typedef struct {
    GLOBAL const int64_t *order;
    GLOBAL int64_t *place;
    int64_t count;
} invert_order_args;
KERNEL_BY_NONE(invert_order);

/* Pairs each row with its colour; and, once they are sorted, finds where each colour starts. */
typedef struct {
    GLOBAL const int32_t *colors;
    GLOBAL int64_t *keys, *order, *starts;
    int64_t count;
} group_args, group_keys_args, group_starts_args;
KERNEL_BY_NONE(group_keys);
KERNEL_BY_NONE(group_starts);

#endif
