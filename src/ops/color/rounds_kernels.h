#ifndef LAC_OPS_COLOR_ROUNDS_KERNELS_H
#define LAC_OPS_COLOR_ROUNDS_KERNELS_H

#include "ops/csr_arrays.h"

/* A row's state is its colour, the logarithm of its degree, and whether that colour is final. */
enum { STATE_FINAL = 1, STATE_RANK = 0x3e, STATE_COLOR_SHIFT = 6, MOST_COLORS = 1 << 26 };

enum { PROGRESS_ROUND, PROGRESS_LONG_ROWS, PROGRESS_COUNTERS };

typedef struct {
    csr_arrays graph; /* symmetric */
    GLOBAL const uint32_t *before;
    GLOBAL uint32_t *after;
    GLOBAL int32_t *colors;
    GLOBAL int32_t *used;    /* a flag for each colour, and in the end its new number */
    GLOBAL idx_t *long_rows; /* those with more than `longest` entries get a group each */
    GLOBAL idx_t *progress;  /* the latest round that left work, and the number of long rows */
    int64_t count;
    int64_t rows, longest, long_count;
    int round;
    int shift;     /* the other rows get 2^shift threads each */
    int speculate; /* else a row waits for every neighbour that outranks it */
    int seeded;    /* the first guesses are in `colors` */
} rounds_args, rounds_start_args, rounds_rows_args, rounds_lanes_args, rounds_finish_args;
KERNEL_BY_INDEX(rounds_start);
KERNEL_BY_INDEX(rounds_rows);
KERNEL_BY_INDEX(rounds_lanes);
KERNEL_BY_INDEX(rounds_finish);

#endif
