#ifndef LAC_SOLVERS_BLOCK_JACOBI_KERNELS_H
#define LAC_SOLVERS_BLOCK_JACOBI_KERNELS_H

#include "core/kernel.h"

enum { LARGEST_BLOCK = 64, LARGEST_DETECTED_BLOCK = 8 };

/* Sets misfits[b] if some row has another pattern than the row before it in its block of b. */
typedef struct {
    GLOBAL const idx_t *offsets, *columns;
    GLOBAL idx_t *misfits;
    int64_t count;
} block_detect_args;
KERNEL_BY_BOTH(block_detect);

/* Each inverse is column-major, size × size; a short last block is completed by the identity.
 * *singular becomes the number of rows from the first singular block to the end. */
typedef struct {
    GLOBAL const idx_t *offsets, *columns;
    GLOBAL const val_t *values;
    GLOBAL val_t *inverses;
    GLOBAL idx_t *singular;
    int64_t count;
    int64_t rows, size;
} block_invert_args;
KERNEL_BY_BOTH(block_invert);

typedef struct {
    GLOBAL const val_t *inverses, *r;
    GLOBAL val_t *z;
    int64_t count;
    int64_t size;
} block_multiply_args;
KERNEL_BY_BOTH(block_multiply);

#endif
