/* A triangle as host code sees it. */
#ifndef LAC_OPS_TRSV_HOST_H
#define LAC_OPS_TRSV_HOST_H

#include "formats/matrix.h"
#include "ops/trsv/triangle.h"

typedef struct {
    const lac_csr *csr;
    triangle_shape shape;
} lac_csr_triangle;

#endif
