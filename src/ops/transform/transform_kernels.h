#ifndef LAC_OPS_TRANSFORM_TRANSFORM_KERNELS_H
#define LAC_OPS_TRANSFORM_TRANSFORM_KERNELS_H

#include "ops/csr_arrays.h"

/* Row i of the result is one run of entries from row first_row + i of A, or from row order[i]:
 * those in columns [first_col, last_col) and on diagonals [first_diagonal, last_diagonal]. */
typedef struct {
    csr_arrays a;
    GLOBAL const int64_t *order, *column_place; /* optional */
    GLOBAL idx_t *sources;                      /* where each row's run starts in A */
    GLOBAL idx_t *offsets, *columns;
    GLOBAL val_t *values;
    int64_t count;
    int64_t rows, entries, run;
    int64_t first_row, first_col, last_col, first_diagonal, last_diagonal;
} extract_args, extract_lengths_args, extract_entries_args;
KERNEL_BY_BOTH(extract_lengths);
KERNEL_BY_BOTH(extract_entries);

/* values = alpha diag(left) A diag(right), for a run of entries. */
typedef struct {
    csr_arrays a;
    GLOBAL const val_t *left, *right, *alpha_at; /* optional */
    GLOBAL val_t *values;
    int64_t count;
    int64_t rows, entries, run, left_step, right_step;
    number_t alpha;
} scale_entries_args;
KERNEL_BY_BOTH(scale_entries);

typedef struct {
    csr_arrays a;
    GLOBAL val_t *diagonal;
    int64_t count;
    int64_t first_row, first_col;
} take_diagonal_args;
KERNEL_BY_BOTH(take_diagonal);

/* The norm of each row; without offsets, of each run of `run` values. */
enum { NORM_SUM, NORM_EUCLIDEAN, NORM_LARGEST };
typedef struct {
    GLOBAL const idx_t *offsets;
    GLOBAL const val_t *values;
    GLOBAL val_t *norms;
    int64_t count;
    int64_t entries, run;
    int kind;
} segment_norms_args;
KERNEL_BY_BOTH(segment_norms);

/* Row i of y is row order[i] of x. An item is an element of y, in y's own order. */
typedef struct {
    GLOBAL const int64_t *order;
    GLOBAL const val_t *x;
    GLOBAL val_t *y;
    int64_t count;
    int64_t rows, cols, x_row_step, x_column_step, y_row_step, y_column_step;
} gather_rows_args;
KERNEL_BY_BOTH(gather_rows);

#endif
