#ifndef LAC_OPS_SPARSE_PAIR_KERNELS_H
#define LAC_OPS_SPARSE_PAIR_KERNELS_H

#include "core/kernel.h"

/* What is done to each entry of x and the element of y at its index. */
enum { PAIR_GATHER, PAIR_SCATTER, PAIR_AXPBY, PAIR_ROTATE, PAIR_DOT, PAIR_CONJUGATE_DOT };

typedef struct {
    GLOBAL const idx_t *indices;
    GLOBAL val_t *x, *y, *dot;
    GLOBAL const val_t *alpha_at, *beta_at;
    int64_t count;
    int64_t entries, base, y_step;
    number_t alpha, beta;
    int action;
} pair_args, pair_update_args, pair_dot_args, pair_reference_args;
KERNEL_BY_BOTH(pair_update);
KERNEL_BY_BOTH(pair_dot);
KERNEL_BY_BOTH(pair_reference);

#endif
