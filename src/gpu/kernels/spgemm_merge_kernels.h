#ifndef LAC_GPU_KERNELS_SPGEMM_MERGE_KERNELS_H
#define LAC_GPU_KERNELS_SPGEMM_MERGE_KERNELS_H

#include "gpu/kernels/spgemm_leaders.h"

/* A row is tiny if it has at most MERGE_HEADS entries in A, and MERGE_WORK multiplications. */
enum { MERGE_HEADS = 8, MERGE_WORK = 96, MERGE_THREADS = 64 };

/* The rows that are not tiny, and the entries of those that are. */
enum { NOT_TINY, TINY_ENTRIES, TINY_TALLIES };

/* A thread has a row. tiny_lengths puts the lengths of tiny rows in `offsets`, lists the other rows
 * in `others`, and adds to `tallies`. The other two spoil those rows' part of their output. */
typedef struct {
    stage_arrays m;
    GLOBAL idx_t *offsets, *columns, *others, *tallies;
    int64_t count;
    int64_t rows;
    number_t alpha;
} tiny_args, tiny_lengths_args, tiny_columns_args, tiny_values_args;
KERNEL_BY_BOTH(tiny_lengths);
KERNEL_BY_BOTH(tiny_columns);
KERNEL_BY_BOTH(tiny_values);

#endif
