/* Variants: both. Devices: any. */
#include "ops/sddmm/sddmm_kernels.h"

INLINE val_t operand(GLOBAL const val_t *values, sddmm_steps steps, int64_t line, int64_t t)
{
    val_t value = values[line * steps.across + t * steps.along];
    return steps.conjugate ? val_conj(value) : value;
}

/* Terms first, first + step, ... of element (row, column) of op(A) op(B). */
INLINE val_t partial_product(const sddmm_args *a, int64_t row, int64_t column, int64_t first,
                             int step)
{
    val_t sum = val_zero();
    for (int64_t t = first; t < a->inner; t += step)
        sum = val_fma(operand(a->a, a->a_steps, row, t), operand(a->b, a->b_steps, column, t), sum);
    return sum;
}

/* Duplicates count as their sum, so beta scales them all, and the product goes to the first. */
INLINE void store_entry(const sddmm_args *a, int64_t k, val_t product)
{
    spmv_output out = output_of(a->vectors, a->factors);
    int64_t first = a->runs ? a->runs[k] : k, last = a->runs ? a->runs[k + 1] : k + 1;
    for (int64_t i = first; i < last; i++)
        store_row(out, a->positions ? a->positions[i] : i, i == first ? product : val_zero());
}

INLINE void sddmm_store(const sddmm_args *a, int64_t k)
{
    store_entry(a, k, a->products[k]);
}
MAP_KERNEL(sddmm_store)

INLINE void sddmm_lanes(const sddmm_args *a, LOCAL group_scratch *scratch)
{
    int lanes = 1 << a->shift, lane = thread_id() & (lanes - 1);
    int64_t k = (group_id() * GROUP_SIZE + thread_id()) >> a->shift;
    val_t sum = val_zero();
    if (k < a->entries) {
        idx_t row = lower_bound(a->offsets, 0, (idx_t)a->rows, (idx_t)k + 1) - 1;
        sum = partial_product(a, row, a->columns[k], lane, lanes);
    }
    sum = lanes_sum(sum, lanes, scratch);
    if (k < a->entries && lane == 0)
        store_entry(a, k, sum);
}
GROUP_KERNEL(sddmm_lanes, GROUP_SIZE, group_scratch)

#ifdef LAC_CPU_CODE
INLINE void sddmm_reference(const sddmm_args *a)
{
    for (idx_t row = 0; row < a->rows; row++)
        for (idx_t k = a->offsets[row]; k < a->offsets[row + 1]; k++)
            store_entry(a, k, partial_product(a, row, a->columns[k], 0, 1));
}
SERIAL_KERNEL(sddmm_reference)

/* Contiguous operands go through a vector of running sums. */
INLINE val_t whole_product(const sddmm_args *a, int64_t row, int64_t column)
{
    enum { LANES = 8 };
    if (a->a_steps.along != 1 || a->b_steps.along != 1 || a->a_steps.conjugate ||
        a->b_steps.conjugate || a->inner < LANES)
        return partial_product(a, row, column, 0, 1);
    const val_t *left = a->a + row * a->a_steps.across, *right = a->b + column * a->b_steps.across;
    val_t sums[LANES] = {0};
    int64_t t = 0;
    for (; t + LANES <= a->inner; t += LANES)
        for (int i = 0; i < LANES; i++)
            sums[i] = val_fma(left[t + i], right[t + i], sums[i]);
    val_t sum = partial_product(a, row, column, t, 1);
    for (int i = 0; i < LANES; i++)
        sum = val_add(sum, sums[i]);
    return sum;
}

INLINE void sddmm_parts(const sddmm_args *a, int64_t part)
{
    int64_t end = balanced_row(a->offsets, a->rows, part + 1, a->count);
    for (int64_t row = balanced_row(a->offsets, a->rows, part, a->count); row < end; row++)
        for (int64_t k = a->offsets[row]; k < a->offsets[row + 1]; k++)
            store_entry(a, k, whole_product(a, row, a->columns[k]));
}
PARTS_KERNEL(sddmm_parts)
#endif
