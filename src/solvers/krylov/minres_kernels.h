#ifndef LAC_SOLVERS_MINRES_KERNELS_H
#define LAC_SOLVERS_MINRES_KERNELS_H

#include "solvers/krylov/state.h"

/* u are the Lanczos vectors before division by β, y = M⁻¹ u, and w the search directions. A step
 * overwrites each `other`, which holds the vector before, with the next. With M = I, y is u. */
typedef struct {
    GLOBAL krylov_state *state;
    GLOBAL val_t *x, *r, *q, *u, *u_other, *y, *y_other, *w, *w_other;
    GLOBAL const val_t *inverse_diagonal;
    int64_t count;
    number_t factors[6]; /* loaded from the state */
} minres_args, minres_start_args, minres_alpha_args, minres_lanczos_args, minres_beta_args,
    minres_update_args;

KERNEL_BY_VALUE(minres_start);
KERNEL_BY_VALUE(minres_alpha);
KERNEL_BY_VALUE(minres_lanczos);
KERNEL_BY_VALUE(minres_beta);
KERNEL_BY_VALUE(minres_update);

#endif
