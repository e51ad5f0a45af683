#ifndef LAC_FORMATS_UNPAD_KERNELS_H
#define LAC_FORMATS_UNPAD_KERNELS_H

#include "core/kernel.h"

/* Rows come in groups of `height`, slices or block rows, whose indices lie between two offsets or
 * else number `group_length` each. An index stands for `size` columns. For row r of a group:
 *
 *     index j is at        first + r index_row_step + j index_step
 *     its value c is at    first size² + r row_step + j value_step + c column_step
 *
 * Rows are counted while `to_columns` is NULL. */
typedef struct {
    const idx_t *offsets, *columns;
    const val_t *values;
    idx_t *to_offsets, *to_columns;
    val_t *to_values;
    int64_t count;
    int64_t cols, base, height, size, group_length;
    int64_t index_row_step, index_step, row_step, value_step, column_step;
} unpad_row_args;

KERNEL_BY_BOTH(unpad_row);

#endif
