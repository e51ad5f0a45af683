#ifndef LAC_OPS_COLOR_ROUNDS_KERNELS_H
#define LAC_OPS_COLOR_ROUNDS_KERNELS_H

#include "ops/csr_arrays.h"

/* A row's state is its colour, the logarithm of its degree, and whether that colour is final. */
enum { STATE_FINAL = 1, STATE_RANK = 0x3e, STATE_COLOR_SHIFT = 6, MOST_COLORS = 1 << 26 };

typedef struct {
    csr_arrays graph; /* symmetric */
    GLOBAL uint32_t *before, *after;
    GLOBAL int32_t *colors;
    GLOBAL int32_t *used; /* a flag for each colour, and in the end its new number */
    GLOBAL idx_t
        *singled; /* rows that get a group each: the long ones, in the end the stragglers */
    GLOBAL idx_t *stragglers; /* the unfinished rows, if there are at most `room` */
    GLOBAL idx_t *counter;    /* of the list being made */
    int64_t count;
    int64_t rows, longest, singled_count, room;
    int round;
    int shift;     /* the other rows get 2^shift threads each */
    int speculate; /* else a row waits for every neighbour that outranks it */
    int seeded;    /* the first guesses are in `colors` */
} rounds_args, rounds_start_args, rounds_rows_args, rounds_lanes_args, rounds_census_args,
    rounds_finish_args;
KERNEL_BY_INDEX(rounds_start);
KERNEL_BY_INDEX(rounds_rows);
KERNEL_BY_INDEX(rounds_lanes);
KERNEL_BY_INDEX(rounds_census);
KERNEL_BY_INDEX(rounds_finish);

#endif
