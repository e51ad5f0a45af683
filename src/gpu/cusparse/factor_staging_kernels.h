#ifndef LAC_GPU_CUSPARSE_FACTOR_STAGING_KERNELS_H
#define LAC_GPU_CUSPARSE_FACTOR_STAGING_KERNELS_H

#include "ops/factor/rows.h"

typedef struct {
    factor_arrays f;
    int64_t count;
    int64_t zero_pivot; /* the row that cuSPARSE reports, or -1 */
    factor_rules rules;
} factor_load_args, factor_inspect_args;

/* Before and after a factorisation in place: gives it A's values, and fills in the outcome. */
KERNEL_BY_BOTH(factor_load);
KERNEL_BY_BOTH(factor_inspect);

#endif
