#ifndef LAC_OPS_SLICES_CPU_KERNELS_H
#define LAC_OPS_SLICES_CPU_KERNELS_H

#include "ops/spmv/operands.h"
#include "ops/spmv/slice_layout.h"

typedef struct {
    csr_arrays a;
    slice_arrays layout;
    spmv_vectors vectors;
    int64_t count;
    int64_t rows, cols;
    spmv_factors factors;
} slices_multiply_args;
KERNEL_BY_BOTH(slices_multiply);

#endif
