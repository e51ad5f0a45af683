#ifndef LAC_GPU_SPMM_KERNELS_H
#define LAC_GPU_SPMM_KERNELS_H

#include "gpu/kernels/row_bins_kernels.h"
#include "ops/spmm/operands.h"

/* Columns of Y that a thread sums at once. */
enum { COLUMN_TILE = 4 };

/* Groups go over the matrices of the batch, then over tasks, then over tiles of columns. Without
 * `tasks`, a task is a row, with 1 << shift threads to each of its tiles. */
typedef struct {
    csr_arrays a;
    spmv_vectors vectors;
    GLOBAL const row_task *tasks;
    GLOBAL val_t *pieces; /* by matrix, piece and column */
    int64_t count;
    spmm_shape shape;
    bin_starts bins;
    int task_groups, tiles, shift;
} spmm_rows_args;
KERNEL_BY_BOTH(spmm_rows);

/* An item is an element of a split row, which adds its pieces. Without `tasks` it is any element
 * of Y, and its one piece is that element of a row-major `pieces`, or else zero. */
typedef struct {
    spmv_vectors vectors;
    GLOBAL const row_task *tasks;
    GLOBAL const val_t *pieces;
    int64_t count;
    spmm_shape shape;
    int64_t rows, piece_count; /* in each matrix of the batch */
} spmm_join_args;
KERNEL_BY_BOTH(spmm_join);

#endif
