#ifndef LAC_OPS_SPMM_CPU_KERNELS_H
#define LAC_OPS_SPMM_CPU_KERNELS_H

#include "ops/spmm/operands.h"

typedef struct {
    csr_arrays a;
    spmv_vectors vectors;
    int64_t count;
    int64_t members;
    spmm_shape shape;
} spmm_cpu_args, spmm_reference_args, spmm_parts_args;
KERNEL_BY_BOTH(spmm_reference);
KERNEL_BY_BOTH(spmm_parts);

#endif
