#ifndef LAC_SOLVERS_AMG_ROOTS_KERNELS_H
#define LAC_SOLVERS_AMG_ROOTS_KERNELS_H

#include "ops/csr_arrays.h"

typedef struct {
    csr_arrays strong;
    GLOBAL uint32_t *keys, *nearby; /* a node's own, and the highest of it and its neighbours */
    GLOBAL idx_t *numbers;          /* 1 for a root, else 0; then their prefix sums */
    GLOBAL idx_t *aggregates;
    GLOBAL idx_t *unfinished; /* the latest round that left a node undecided */
    int64_t count;
    int64_t nodes;
    int round;
} roots_args, roots_sweep_args, roots_start_args, roots_spread_args, roots_decide_args,
    roots_claim_args;
KERNEL_BY_INDEX(roots_sweep);
KERNEL_BY_INDEX(roots_start);
KERNEL_BY_INDEX(roots_spread);
KERNEL_BY_INDEX(roots_decide);
KERNEL_BY_INDEX(roots_claim);

#endif
