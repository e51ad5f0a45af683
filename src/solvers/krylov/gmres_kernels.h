#ifndef LAC_SOLVERS_GMRES_KERNELS_H
#define LAC_SOLVERS_GMRES_KERNELS_H

#include "solvers/krylov/state.h"

/* `small` holds columns of restart + 1 values: the rotated right-hand side, the cosines, the sines,
 * then those of the Hessenberg matrix. */
enum { GMRES_RHS, GMRES_COSINES, GMRES_SINES, GMRES_HESSENBERG };

typedef struct {
    GLOBAL krylov_state *state;
    GLOBAL val_t *small;
    GLOBAL val_t *w, *z;
    GLOBAL const val_t *previous, *next; /* basis vectors; either may be NULL */
    GLOBAL const val_t *inverse_diagonal;
    int64_t count;
    int64_t restart;
    int64_t row, column; /* of the Hessenberg entry that is being found */
    int64_t stride;      /* from one basis vector to the next */
    number_t factor;     /* loaded from the state */
} gmres_args, gmres_normalise_args, gmres_project_args, gmres_solve_args, gmres_combine_args;

KERNEL_BY_VALUE(gmres_normalise);
KERNEL_BY_VALUE(gmres_project);
KERNEL_BY_VALUE(gmres_solve);
KERNEL_BY_VALUE(gmres_combine);

#endif
