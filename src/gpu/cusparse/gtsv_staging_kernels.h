#ifndef LAC_GPU_CUSPARSE_GTSV_STAGING_KERNELS_H
#define LAC_GPU_CUSPARSE_GTSV_STAGING_KERNELS_H

#include "ops/gtsv/system.h"

/* An item for each element of the staged B, which has `rows` rows, some of them padding. */
typedef struct {
    gtsv_arrays arrays;
    val_t *lower, *diagonal, *upper, *b;
    int64_t count;
    gtsv_layout layout;
    int64_t rows, columns;
    int64_t interleaved; /* else B is column-major, and the diagonals have one column */
} gtsv_stage_args, gtsv_inspect_args, gtsv_unstage_args;

KERNEL_BY_VALUE(gtsv_stage);

/* cuSPARSE reports no zero pivot, so this blames the rows where the solution is not finite. */
KERNEL_BY_VALUE(gtsv_inspect);
KERNEL_BY_VALUE(gtsv_unstage);

#endif
