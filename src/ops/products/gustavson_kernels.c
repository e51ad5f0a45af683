/* The values of a product whose pattern is known, row by row. Variants: both. Devices: cpu. */
#include "ops/products/gustavson_kernels.h"

/* sums[columns[j] mod ring] += factor values[j]. The columns differ, so loads may pass stores. */
INLINE void scatter(val_t *restrict sums, idx_t mask, const idx_t *restrict columns, val_t factor,
                    const val_t *restrict values, int64_t length)
{
#pragma GCC unroll 4
    for (int64_t j = 0; j < length; j++)
        sums[columns[j] & mask] = val_fma(factor, values[j], sums[columns[j] & mask]);
}

/* The same for `twins` rows of B that follow each other and have the same columns. They are
 * combined with SIMD, and scattered once. */
INLINE void scatter_twins(val_t *restrict sums, idx_t mask, const idx_t *columns,
                          const val_t *factors, const val_t *values, int64_t length, int64_t twins)
{
    enum { BLOCK = 256 };
    val_t combined[BLOCK];
    for (int64_t first = 0; first < length; first += BLOCK) {
        int64_t count = min64(BLOCK, length - first);
        const val_t *row = values + first;
        for (int64_t j = 0; j < count; j++)
            combined[j] = val_fma(factors[1], row[length + j], val_mul(factors[0], row[j]));
        for (int64_t twin = 2; twin < twins; twin++)
            for (int64_t j = 0; j < count; j++)
                combined[j] = val_fma(factors[twin], row[twin * length + j], combined[j]);
        for (int64_t j = 0; j < count; j++)
            sums[columns[first + j] & mask] = val_add(sums[columns[first + j] & mask], combined[j]);
    }
}

/* For a row whose columns span less than the ring. */
INLINE void sum_in_ring(const gustavson_values_args *args, val_t *restrict sums, val_t alpha,
                        int64_t row)
{
    stage_arrays m = args->m;
    idx_t mask = (idx_t)(args->ring - 1), first = m.a.offsets[row], end = m.a.offsets[row + 1];
    for (idx_t p = first, twins = 1; p < end; p += twins) {
        idx_t q = m.b.offsets[m.a.columns[p]], length = m.b.offsets[m.a.columns[p] + 1] - q;
        for (twins = 1; p + twins < end && is_twin(m.a.columns, args->shifts, first, p + twins);)
            twins++;
        if (twins == 1)
            scatter(sums, mask, m.b.columns + q, m.a.values[p], m.b.values + q, length);
        else
            scatter_twins(sums, mask, m.b.columns + q, m.a.values + p, m.b.values + q, length,
                          twins);
    }
    for (int64_t k = m.c.offsets[row], last = m.c.offsets[row + 1]; k < last; k++) {
        m.values[k] = val_mul(alpha, sums[m.c.columns[k] & mask]);
        sums[m.c.columns[k] & mask] = val_zero();
    }
}

/* For any other row: each product looks its place up. */
INLINE void sum_in_place(stage_arrays m, val_t alpha, int64_t row)
{
    idx_t first = m.c.offsets[row], last = m.c.offsets[row + 1];
    for (idx_t k = first; k < last; k++)
        m.values[k] = val_zero();
    for (idx_t p = m.a.offsets[row]; p < m.a.offsets[row + 1]; p++) {
        for (idx_t q = m.b.offsets[m.a.columns[p]]; q < m.b.offsets[m.a.columns[p] + 1]; q++) {
            idx_t k = first;
            for (idx_t left = last - first; left > 1; left -= left / 2)
                k += m.c.columns[k + left / 2] <= m.b.columns[q] ? left / 2 : 0;
            m.values[k] = val_fma(m.a.values[p], m.b.values[q], m.values[k]);
        }
    }
    for (idx_t k = first; k < last; k++)
        m.values[k] = val_mul(alpha, m.values[k]);
}

INLINE void gustavson_values(const gustavson_values_args *args, int64_t part)
{
    csr_pattern c = args->m.c;
    val_t alpha = val_of_scalar(args->m.alpha_at, args->alpha);
    for (int64_t row = 0, last = 0; take_chunk(args->taken, args->chunks, &row, &last);) {
        for (; row < last; row++) {
            if (c.offsets[row] == c.offsets[row + 1])
                continue;
            if (c.columns[c.offsets[row + 1] - 1] - c.columns[c.offsets[row]] < args->ring)
                sum_in_ring(args, args->sums + part * args->ring, alpha, row);
            else
                sum_in_place(args->m, alpha, row);
        }
    }
}
PARTS_KERNEL(gustavson_values)
