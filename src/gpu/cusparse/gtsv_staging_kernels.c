/* Variants: value. Devices: cuda. */
#include "gpu/cusparse/gtsv_staging_kernels.h"

INLINE int64_t row_of(const gtsv_stage_args *args, int64_t item)
{
    return args->interleaved ? item / args->columns : item % args->rows;
}

INLINE int64_t column_of(const gtsv_stage_args *args, int64_t item)
{
    return args->interleaved ? item % args->columns : item / args->rows;
}

INLINE void gtsv_stage(const gtsv_stage_args *args, int64_t item)
{
    gtsv_row row =
        gtsv_row_at(args->arrays, args->layout, row_of(args, item), column_of(args, item));
    args->b[item] = row.b;
    if (args->interleaved || item < args->rows) {
        args->lower[item] = row.lower;
        args->diagonal[item] = row.diagonal;
        args->upper[item] = row.upper;
    }
}
MAP_KERNEL(gtsv_stage)

INLINE void gtsv_inspect(const gtsv_stage_args *args, int64_t item)
{
    if (row_of(args, item) < args->layout.rows && !val_is_finite(args->b[item]))
        blame_row(args->arrays.fault, args->layout.rows, row_of(args, item));
}
MAP_KERNEL(gtsv_inspect)

INLINE void gtsv_unstage(const gtsv_stage_args *args, int64_t item)
{
    if (row_of(args, item) < args->layout.rows && !*args->arrays.fault)
        args->arrays.b[element_at(args->layout.b, row_of(args, item), column_of(args, item))] =
            args->b[item];
}
MAP_KERNEL(gtsv_unstage)
