/* A triangle as host code sees it. */
#ifndef LAC_OPS_TRSV_HOST_H
#define LAC_OPS_TRSV_HOST_H

#include "formats/matrix.h"
#include "ops/trsv/triangle.h"

typedef struct {
    const lac_csr *csr;
    triangle_shape shape;
} lac_csr_triangle;

/* An element of an index array in host memory. */
static inline int64_t lac_host_index(lac_index_type index, const void *array, int64_t position)
{
    return index == LAC_I64 ? ((const int64_t *)array)[position]
                            : ((const int32_t *)array)[position];
}

#endif
