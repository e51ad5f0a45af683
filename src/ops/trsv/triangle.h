/* A triangle of a square CSR matrix, among a kernel's arguments. */
#ifndef LAC_OPS_TRSV_TRIANGLE_H
#define LAC_OPS_TRSV_TRIANGLE_H

#include "ops/csr_arrays.h"

typedef struct {
    int64_t rows;
    int upper, unit;
} triangle_shape;

/* Elements from one row of a dense operand to the next, and from one column to the next. */
typedef struct {
    int64_t row, column;
} dense_steps;

/* The operands of a solve: the pointers, and the rest. */
typedef struct {
    GLOBAL const val_t *b;
    GLOBAL val_t *x;
    GLOBAL const val_t *alpha; /* NULL where the factor is the host's */
} trsv_vectors;

typedef struct {
    int64_t columns;
    dense_steps b, x;
    number_t alpha;
} trsv_layout;

#ifdef LAC_KERNEL_CODE
/* A row's entries strictly inside the triangle, and its diagonal one or -1. */
typedef struct {
    idx_t first, last, pivot;
} row_span;

INLINE row_span span_of(csr_arrays a, triangle_shape shape, idx_t row)
{
    idx_t first = a.offsets[row], last = a.offsets[row + 1], split = first;
    /* A matrix that is stored as a triangle needs no search, and a short row no branches. */
    if (first < last && a.columns[last - 1] == row)
        split = last - 1;
    else if (last - first <= 8)
        for (idx_t k = first; k < last; k++)
            split += a.columns[k] < row;
    else if (a.columns[first] < row)
        split = lower_bound(a.columns, first, last, row);
    idx_t stored = split < last && a.columns[split] == row;
    row_span span = {shape.upper ? split + stored : first, shape.upper ? last : split,
                     stored ? split : -1};
    return span;
}

/* Substitution takes the rows in turns: downwards in a lower triangle, upwards in an upper one.
 * This maps a row to its turn, and back. */
INLINE idx_t turn_of(triangle_shape shape, int64_t row)
{
    return (idx_t)(shape.upper ? shape.rows - 1 - row : row);
}

/* Entry i of a row, counting from the one furthest from the diagonal, which is solved first. */
INLINE idx_t far_entry(triangle_shape shape, row_span span, idx_t i)
{
    return shape.upper ? span.last - 1 - i : span.first + i;
}

INLINE int64_t element_at(dense_steps steps, int64_t row, int64_t column)
{
    return row * steps.row + column * steps.column;
}

/* a - b c */
INLINE val_t val_less(val_t a, val_t b, val_t c)
{
    return val_sub(a, val_mul(b, c));
}

/* Whether multiplying by a pivot's inverse is as good as dividing: it neither overflowed nor lost
 * digits. */
INLINE bool inverse_serves(val_t inverse)
{
    return val_is_finite(inverse) &&
           REAL(fabs)(val_re(inverse)) + REAL(fabs)(val_im(inverse)) >= REAL_MIN;
}

/* Rows run in any order, so the first one at fault is kept as the greatest rows - row; 0: none. */
INLINE void blame_row(GLOBAL idx_t *fault, int64_t rows, int64_t row)
{
    idx_atomic_max(fault, (idx_t)(rows - row));
}
#endif

#endif
