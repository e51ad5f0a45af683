#ifndef LAC_SOLVERS_BATCH_KERNELS_H
#define LAC_SOLVERS_BATCH_KERNELS_H

#include "solvers/magnitude.h"

enum { BATCH_VECTORS = 9, BATCH_LANES = 32 };

typedef struct {
    int32_t solved;
    int32_t iterations;
    int32_t residual, backward; /* magnitudes */
} batch_outcome;

/* Element i of column j of member m is at m * member + j * column + i * row. */
typedef struct {
    int64_t member, column, row;
} batch_steps;

/* A system is one column of one member. Each of `count` teams takes every count-th system, and has
 * BATCH_VECTORS vectors of `work`. x is written only where the system is solved. */
typedef struct {
    GLOBAL const idx_t *offsets, *columns;
    GLOBAL const val_t *values, *b;
    GLOBAL val_t *x, *work;
    GLOBAL batch_outcome *outcomes;
    int64_t count;
    int64_t systems, rhs_columns, rows;
    int64_t offsets_stride, columns_stride, values_stride;
    batch_steps b_steps, x_steps;
    int64_t jacobi, limit;
    number_t rtol, accuracy; /* see lac_attempt */
} batch_args, batch_solve_args, batch_group_solve_args;

KERNEL_BY_BOTH(batch_solve);
KERNEL_BY_BOTH(batch_group_solve);

#endif
