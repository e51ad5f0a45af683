/* One wide level on many groups, or a run of narrow ones on one, with a barrier after each.
 * Variants: both. Devices: any. */
#include "gpu/kernels/by_levels_kernels.h"

/* `lanes` threads solve the row at `position`, if that is before `end`. */
INLINE void solve_row(const trsv_by_levels_args *args, int64_t column, int64_t position,
                      int64_t end, int lanes, LOCAL group_scratch *scratch)
{
    trsv_layout layout = args->layout;
    GLOBAL val_t *x = args->vectors.x;
    int lane = thread_id() & (lanes - 1);
    row_span span = {0, 0, 0};
    if (position < end)
        span = span_at(args->levels, args->shape, position);
    val_t sum = val_zero();
    for (int64_t k = (int64_t)span.first + lane; k < span.last; k += lanes)
        sum = val_fma(args->a.values[k], x[element_at(layout.x, args->a.columns[k], column)], sum);
    sum = lanes_sum(sum, lanes, scratch);
    if (position < end && lane == 0) {
        idx_t row = args->levels.rows[position];
        val_t alpha = val_of_scalar(args->vectors.alpha, layout.alpha);
        sum = val_sub(val_mul(alpha, args->vectors.b[element_at(layout.b, row, column)]), sum);
        x[element_at(layout.x, row, column)] =
            args->shape.unit ? sum : val_div(sum, args->a.values[span.pivot]);
    }
}

INLINE void trsv_by_levels(const trsv_by_levels_args *args, LOCAL group_scratch *scratch)
{
    int64_t group = group_id() % args->run.groups, column = group_id() / args->run.groups;
    for (int64_t bin = args->run.first * LEVEL_BINS; bin < args->run.last * LEVEL_BINS; bin++) {
        int lanes = LEVEL_SLICE >> bin % LEVEL_BINS, rows = GROUP_SIZE / lanes;
        int64_t end = args->levels.bins[bin + 1];
        for (int64_t first = args->levels.bins[bin] + group * rows; first < end;
             first += args->run.groups * rows) {
            solve_row(args, column, first + thread_id() / lanes, end, lanes, scratch);
            group_barrier();
        }
    }
}
GROUP_KERNEL(trsv_by_levels, GROUP_SIZE, group_scratch)

INLINE void factor_by_levels(const factor_by_levels_args *args, LOCAL int *unused)
{
    (void)unused;
    GLOBAL const idx_t *bins = args->levels.bins;
    for (int64_t level = args->run.first; level < args->run.last; level++) {
        for (int64_t position = bins[level * LEVEL_BINS] + group_id() * GROUP_SIZE + thread_id();
             position < bins[(level + 1) * LEVEL_BINS]; position += args->count * GROUP_SIZE)
            factor_row(args->f, args->rules, args->levels.rows[position]);
        group_barrier();
    }
}
GROUP_KERNEL(factor_by_levels, GROUP_SIZE, int)
