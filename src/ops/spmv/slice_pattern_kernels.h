#ifndef LAC_OPS_SLICE_PATTERN_KERNELS_H
#define LAC_OPS_SLICE_PATTERN_KERNELS_H

#include "ops/spmv/slice_layout.h"

/* An item is a slice. slice_choose picks its kind and counts what it needs; once the counts are
 * offsets, slice_describe writes its slots and columns. */
typedef struct {
    csr_arrays a;
    slice_arrays layout;
    GLOBAL int64_t *batches, *narrow, *wide, *entries, *diagonal;
    int64_t count;
    int64_t rows, longest; /* longer rows are left out */
} slice_pattern_args, slice_choose_args, slice_describe_args;
KERNEL_BY_INDEX(slice_choose);
KERNEL_BY_INDEX(slice_describe);

#endif
