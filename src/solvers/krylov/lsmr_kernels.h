#ifndef LAC_SOLVERS_LSMR_KERNELS_H
#define LAC_SOLVERS_LSMR_KERNELS_H

#include "solvers/krylov/state.h"

/* With C the diagonal that scales the columns: u and v are the Golub-Kahan vectors of A C before
 * division by β and α, z = C v, and q is the latest product. With C = I, z is v. */
typedef struct {
    GLOBAL krylov_state *state;
    GLOBAL val_t *x, *u, *v, *z, *q, *h, *h_bar;
    GLOBAL const val_t *inverse_diagonal;
    int64_t count;
    int64_t starting;
    number_t factors[4]; /* loaded from the state */
} lsmr_args, lsmr_left_args, lsmr_right_args, lsmr_update_args;

KERNEL_BY_VALUE(lsmr_left);
KERNEL_BY_VALUE(lsmr_right);
KERNEL_BY_VALUE(lsmr_update);

#endif
