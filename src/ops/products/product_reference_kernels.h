#ifndef LAC_OPS_PRODUCTS_PRODUCT_REFERENCE_KERNELS_H
#define LAC_OPS_PRODUCTS_PRODUCT_REFERENCE_KERNELS_H

#include "ops/products/operands.h"

typedef enum { REFERENCE_PRODUCT, REFERENCE_SUM, REFERENCE_TRANSPOSE } reference_kind;

/* `seen` has an element for each column of C, and `next` one for each row. */
typedef struct {
    stage_arrays m;
    const val_t *beta_at;
    idx_t *offsets, *columns, *seen, *next;
    int64_t count;
    int64_t a_rows, rows, cols;
    number_t alpha, beta;
    reference_kind kind;
    bool conjugate;
} reference_args, reference_pattern_args, reference_values_args;
KERNEL_BY_BOTH(reference_pattern);
KERNEL_BY_BOTH(reference_values);

/* Replaces values by their magnitudes. */
typedef struct {
    val_t *values;
    int64_t count;
} take_magnitude_args;
KERNEL_BY_BOTH(take_magnitude);

/* The rounding error of sums of `terms` products whose magnitudes add up to `magnitudes`. */
typedef struct {
    const val_t *magnitudes;
    real_t *bounds;
    int64_t count;
    int64_t terms;
} bound_rounding_args;
KERNEL_BY_BOTH(bound_rounding);

/* The longest row of A, and the multiplications of A B. */
typedef struct {
    csr_pattern a, b;
    int64_t *longest, *multiplications;
    int64_t count;
    int64_t rows;
} measure_product_args;
KERNEL_BY_BOTH(measure_product);

#endif
