/* Gaussian elimination with partial pivoting. Variants: value. Devices: any. */
#include "ops/gtsv/gtsv_kernels.h"

/* Two equations hold x[i]: what is left of the earlier ones, and row i + 1. The one with the larger
 * coefficient becomes x[i] = y - u x[i + 1] - v x[i + 2], and the other is left. */
INLINE void gtsv_eliminate(const gtsv_eliminate_args *args, int64_t column)
{
    gtsv_row first = gtsv_row_at(args->arrays, args->layout, 0, column);
    gtsv_row left = {first.diagonal, first.upper, val_zero(), first.b};
    for (int64_t i = 0; i < args->layout.rows; i++) {
        gtsv_row next = gtsv_row_at(args->arrays, args->layout, i + 1, column);
        bool swap = pivot_size(next.lower) > pivot_size(left.lower);
        gtsv_row top = swap ? next : left, other = swap ? left : next;
        val_t pivot = gtsv_pivot(args->arrays, args->layout, i, top.lower);
        val_t u = val_div(top.diagonal, pivot), y = val_div(top.b, pivot);
        val_t v = swap ? val_div(top.upper, pivot) : val_zero();
        GLOBAL val_t *kept =
            args->kept + element_at(args->kept_steps, i * ELIMINATION_KEPT, column);
        kept[0] = y;
        kept[args->kept_steps.row] = u;
        kept[2 * args->kept_steps.row] = v;
        left.lower = val_less(other.diagonal, other.lower, u);
        left.diagonal = val_less(other.upper, other.lower, v);
        left.b = val_less(other.b, other.lower, y);
    }
}
MAP_KERNEL(gtsv_eliminate)

INLINE void gtsv_substitute(const gtsv_substitute_args *args, int64_t column)
{
    val_t next = val_zero(), after = val_zero();
    int64_t step = args->kept_steps.row;
    for (int64_t i = *args->arrays.fault ? -1 : args->layout.rows - 1; i >= 0; i--) {
        GLOBAL val_t *kept =
            args->kept + element_at(args->kept_steps, i * ELIMINATION_KEPT, column);
        val_t x = val_less(val_less(kept[0], kept[2 * step], after), kept[step], next);
        args->arrays.b[element_at(args->layout.b, i, column)] = x;
        after = next;
        next = x;
    }
}
MAP_KERNEL(gtsv_substitute)

#ifdef LAC_CPU_CODE
INLINE void gtsv_eliminate_parts(const gtsv_eliminate_args *args, int64_t part)
{
    int64_t end = args->columns * (part + 1) / args->count;
    for (int64_t column = args->columns * part / args->count; column < end; column++)
        gtsv_eliminate(args, column);
}
PARTS_KERNEL(gtsv_eliminate_parts)

INLINE void gtsv_substitute_parts(const gtsv_substitute_args *args, int64_t part)
{
    int64_t end = args->columns * (part + 1) / args->count;
    for (int64_t column = args->columns * part / args->count; column < end; column++)
        gtsv_substitute(args, column);
}
PARTS_KERNEL(gtsv_substitute_parts)
#endif
