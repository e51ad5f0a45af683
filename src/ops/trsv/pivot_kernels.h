#ifndef LAC_OPS_TRSV_PIVOT_KERNELS_H
#define LAC_OPS_TRSV_PIVOT_KERNELS_H

#include "ops/trsv/triangle.h"

typedef struct {
    csr_arrays a;
    GLOBAL idx_t *fault;
    int64_t count;
    triangle_shape shape;
} pivot_check_args;
KERNEL_BY_BOTH(pivot_check);

#endif
