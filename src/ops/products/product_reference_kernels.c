/* The serial products, sums and transposes that judge the others. Variants: both. Devices: cpu. */
#include "ops/products/product_reference_kernels.h"

#include <stdlib.h>

typedef void visitor(const reference_args *args, idx_t row, idx_t column, val_t term);

/* Calls `visit` with each term of C. Those of one row follow each other, unless C is a transpose,
 * whose terms all differ in place. */
static void each_term(const reference_args *args, visitor *visit)
{
    csr_arrays a = args->m.a, b = args->m.b;
    bool values = args->m.values != NULL;
    val_t alpha = val_of_scalar(args->m.alpha_at, args->alpha);
    val_t beta = val_of_scalar(args->beta_at, args->beta);
    for (idx_t i = 0; i < args->a_rows; i++) {
        for (idx_t p = a.offsets[i]; p < a.offsets[i + 1]; p++) {
            idx_t k = a.columns[p];
            val_t value = values ? a.values[p] : val_zero();
            if (args->kind == REFERENCE_TRANSPOSE)
                visit(args, k, i, args->conjugate ? val_conj(value) : value);
            else if (args->kind == REFERENCE_SUM)
                visit(args, i, k, val_mul(alpha, value));
            else
                for (idx_t q = b.offsets[k]; q < b.offsets[k + 1]; q++)
                    visit(args, i, b.columns[q],
                          values ? val_mul(alpha, val_mul(value, b.values[q])) : value);
        }
        if (args->kind == REFERENCE_SUM)
            for (idx_t q = b.offsets[i]; q < b.offsets[i + 1]; q++)
                visit(args, i, b.columns[q],
                      val_is_zero(beta) ? val_zero() : val_mul(beta, b.values[q]));
    }
}

static void note_entry(const reference_args *args, idx_t row, idx_t column, val_t term)
{
    (void)term;
    if (args->seen[column] == row)
        return;
    args->seen[column] = row;
    if (args->columns)
        args->columns[args->next[row]++] = column;
    else
        args->offsets[row]++;
}

static int compare_indices(const void *left, const void *right)
{
    idx_t a = *(const idx_t *)left, b = *(const idx_t *)right;
    return (a > b) - (a < b);
}

INLINE void reference_pattern(const reference_args *args)
{
    idx_t *offsets = args->offsets;
    for (int64_t j = 0; j < args->cols; j++)
        args->seen[j] = -1;
    for (int64_t i = 0; i < args->rows; i++)
        args->next[i] = offsets[i] = args->columns ? offsets[i] : 0;
    each_term(args, note_entry);
    for (int64_t i = 0; i < args->rows && args->columns; i++)
        qsort(args->columns + offsets[i], (size_t)(offsets[i + 1] - offsets[i]), sizeof(idx_t),
              compare_indices);
}
SERIAL_KERNEL(reference_pattern)

static void add_term(const reference_args *args, idx_t row, idx_t column, val_t term)
{
    csr_pattern c = args->m.c;
    val_t *sum =
        &args->m.values[lower_bound(c.columns, c.offsets[row], c.offsets[row + 1], column)];
    *sum = val_add(*sum, term);
}

INLINE void reference_values(const reference_args *args)
{
    for (idx_t k = 0; k < args->m.c.offsets[args->rows]; k++)
        args->m.values[k] = val_zero();
    each_term(args, add_term);
}
SERIAL_KERNEL(reference_values)

INLINE void take_magnitude(const take_magnitude_args *args, int64_t k)
{
    args->values[k] = val_make(val_abs(args->values[k]), 0);
}
MAP_KERNEL(take_magnitude)

/* As in judge_product: n terms err by (n + 3) ε of their magnitudes, and each may underflow. */
INLINE void bound_rounding(const bound_rounding_args *args, int64_t k)
{
    real_t steps = (real_t)(args->terms + 3) * (VAL_IS_COMPLEX ? 2 : 1);
    args->bounds[k] = steps * (REAL_EPSILON * val_re(args->magnitudes[k]) + REAL_MIN);
}
MAP_KERNEL(bound_rounding)

INLINE void measure_product(const measure_product_args *args)
{
    csr_pattern a = args->a, b = args->b;
    *args->longest = *args->multiplications = 0;
    for (int64_t i = 0; i < args->rows; i++)
        *args->longest = max64(*args->longest, a.offsets[i + 1] - a.offsets[i]);
    for (idx_t p = 0; p < a.offsets[args->rows]; p++)
        *args->multiplications += b.offsets[a.columns[p] + 1] - b.offsets[a.columns[p]];
}
SERIAL_KERNEL(measure_product)
