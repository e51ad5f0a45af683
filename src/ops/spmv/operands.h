/* What every SpMV kernel takes besides the matrix. */
#ifndef LAC_OPS_SPMV_OPERANDS_H
#define LAC_OPS_SPMV_OPERANDS_H

#include "ops/csr_arrays.h"

typedef struct {
    GLOBAL const val_t *x;
    GLOBAL val_t *y;
    GLOBAL const val_t *alpha, *beta; /* NULL where the factor is the host's */
} spmv_vectors;

typedef struct {
    number_t alpha, beta;
} spmv_factors;

/* Entries from which a matrix no longer stays in a CPU's cache. */
enum { BEYOND_CACHE = 2000000 };

#ifdef LAC_KERNEL_CODE
typedef struct {
    GLOBAL val_t *y;
    val_t alpha, beta;
} spmv_output;

INLINE spmv_output output_of(spmv_vectors vectors, spmv_factors factors)
{
    spmv_output out = {vectors.y, val_of_scalar(vectors.alpha, factors.alpha),
                       val_of_scalar(vectors.beta, factors.beta)};
    return out;
}

/* y[row] = alpha sum + beta y[row] */
INLINE void store_row(spmv_output out, int64_t row, val_t sum)
{
    out.y[row] = val_axpby(out.alpha, sum, out.beta, &out.y[row]);
}

#endif

#ifdef LAC_CPU_CODE
/* Entries by which loads run ahead of the arithmetic; the hardware's own prefetch falls short. */
enum { PREFETCH = 384 };

/* The products of entries [first, last), in four chains so that a long row is not bound by the
 * latency of addition. */
INLINE val_t row_product(csr_arrays a, GLOBAL const val_t *x, int64_t first, int64_t last,
                         bool prefetch)
{
    val_t s0 = val_zero(), s1 = s0, s2 = s0, s3 = s0;
    int64_t k = first;
    for (; k + 4 <= last; k += 4) {
        if (prefetch) {
            __builtin_prefetch(&a.values[k + PREFETCH]);
            __builtin_prefetch(&a.columns[k + PREFETCH]);
        }
        s0 = val_fma(a.values[k], x[a.columns[k]], s0);
        s1 = val_fma(a.values[k + 1], x[a.columns[k + 1]], s1);
        s2 = val_fma(a.values[k + 2], x[a.columns[k + 2]], s2);
        s3 = val_fma(a.values[k + 3], x[a.columns[k + 3]], s3);
    }
    if (k < last)
        s0 = val_fma(a.values[k], x[a.columns[k]], s0);
    if (k + 1 < last)
        s1 = val_fma(a.values[k + 1], x[a.columns[k + 1]], s1);
    if (k + 2 < last)
        s2 = val_fma(a.values[k + 2], x[a.columns[k + 2]], s2);
    return val_add(val_add(s0, s1), val_add(s2, s3));
}
#endif

#endif
