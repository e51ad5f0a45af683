/* Variants: index. Devices: any. */
#include "ops/factor/factor_pattern_kernels.h"

INLINE void factor_count(const factor_pattern_args *args, int64_t row)
{
    triangle_shape lower = {args->count, 0, 0};
    row_span span = span_of(args->a, lower, (idx_t)row);
    idx_t below = span.last - span.first, all = args->a.offsets[row + 1] - span.first;
    idx_t length = args->cholesky ? below + 1 : all + (span.pivot < 0);
    args->offsets[row] = length;
    args->diagonals[row] = below;
    idx_atomic_max(&args->findings[PATTERN_LONGEST], length);
    if (all > 0) {
        idx_t last = args->cholesky ? (idx_t)row : args->a.columns[span.first + all - 1];
        idx_atomic_max(&args->findings[PATTERN_BELOW], (idx_t)row - args->a.columns[span.first]);
        idx_atomic_max(&args->findings[PATTERN_ABOVE], last - (idx_t)row);
    }
    if (span.pivot < 0)
        blame_row(&args->findings[PATTERN_ABSENT], args->count, row);
}
MAP_KERNEL(factor_count)

INLINE void factor_columns(const factor_pattern_args *args, int64_t item)
{
    idx_t row = (idx_t)(item >> args->log_lanes), lanes = (idx_t)1 << args->log_lanes;
    idx_t first = args->offsets[row], length = args->offsets[row + 1] - first;
    idx_t below = args->diagonals[row], source = args->a.offsets[row];
    idx_t inserted = length > args->a.offsets[row + 1] - source;
    for (idx_t i = (idx_t)item & (lanes - 1); i < length; i += lanes)
        args->columns[first + i] =
            i == below ? row : args->a.columns[source + i - (i > below ? inserted : 0)];
}
MAP_KERNEL(factor_columns)

INLINE void factor_diagonals(const factor_pattern_args *args, int64_t row)
{
    args->diagonals[row] += args->offsets[row];
}
MAP_KERNEL(factor_diagonals)
