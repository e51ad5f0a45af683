#ifndef LAC_OPS_STORED_KERNELS_H
#define LAC_OPS_STORED_KERNELS_H

#include "ops/spmv/operands.h"

/* An item is a row. `height` is the size of a slice or block; ELL is one slice with no offsets. */
typedef struct {
    csr_arrays a;
    spmv_vectors vectors;
    int64_t count;
    int64_t cols, height, width;
    spmv_factors factors;
    int base, column_major;
} stored_args, stored_slices_args, stored_blocks_args;
KERNEL_BY_BOTH(stored_slices);
KERNEL_BY_BOTH(stored_blocks);

#endif
