#ifndef LAC_OPS_JUDGE_KERNELS_H
#define LAC_OPS_JUDGE_KERNELS_H

#include "lacuna/validate.h"
#include "ops/csr_arrays.h"

typedef struct {
    val_t *values;
    int64_t count;
    int seed;
} judge_probe_args;
KERNEL_BY_BOTH(judge_probe);

typedef struct {
    const val_t *got, *want;
    const real_t *bounds;
    lac_verdict *verdict;
    int64_t count;
    int64_t length;
} judge_worst_args;
KERNEL_BY_BOTH(judge_worst);

/* How far rounding can move each row of alpha A x + beta y. */
typedef struct {
    csr_arrays a;
    const val_t *x, *y;
    real_t *bounds;
    int64_t count;
    number_t alpha, beta;
} judge_product_args;
KERNEL_BY_BOTH(judge_product);

#endif
