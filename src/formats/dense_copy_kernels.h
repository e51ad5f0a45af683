#ifndef LAC_FORMATS_DENSE_COPY_KERNELS_H
#define LAC_FORMATS_DENSE_COPY_KERNELS_H

#include "core/kernel.h"

/* Elements from one to the next along a line of the target, across its lines, and in the batch. */
typedef struct {
    int64_t along, across, batch;
} dense_steps;

/* Copies elements of `size` bytes between any two layouts. */
typedef struct {
    GLOBAL char *to;
    GLOBAL const char *from;
    int64_t count;
    int64_t length, lines;
    dense_steps to_steps, from_steps;
    int size;
} dense_repack_args;
KERNEL_BY_NONE(dense_repack);

#endif
