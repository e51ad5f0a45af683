/* Variants: both. Devices: any. */
#include "ops/trsv/pivot_kernels.h"

INLINE void pivot_check(const pivot_check_args *args, int64_t row)
{
    idx_t pivot = span_of(args->a, args->shape, (idx_t)row).pivot;
    if (pivot < 0 || val_is_zero(args->a.values[pivot]))
        blame_row(args->fault, args->count, row);
}
MAP_KERNEL(pivot_check)
