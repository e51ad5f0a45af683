#ifndef LAC_SOLVERS_ILUT_KERNELS_H
#define LAC_SOLVERS_ILUT_KERNELS_H

#include "core/kernel.h"

/* The factors have room for `fill` times A's entries, and three more for each row. */
typedef struct {
    const idx_t *offsets, *columns;
    const val_t *values;
    idx_t *lu_offsets, *lu_columns;
    val_t *lu_values;
    idx_t *diagonals; /* the position of each row's pivot */
    val_t *row;       /* the row under way, scattered */
    idx_t *seen; /* for each column, one more than the latest row that had it; zeros at first */
    idx_t *pending, *kept; /* lists of columns */
    int64_t count;
    int64_t rows, fill;
    double tolerance;
} ilut_factor_args;
KERNEL_BY_BOTH(ilut_factor);

#endif
