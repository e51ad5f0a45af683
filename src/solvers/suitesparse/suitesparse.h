/* SuiteSparse stores columns, so it sees our CSR arrays as Aᵀ, and each factoriser undoes that. */
#ifndef LAC_SOLVERS_SUITESPARSE_H
#define LAC_SOLVERS_SUITESPARSE_H

#include "solvers/direct/module.h"

#include <cholmod.h>

extern const lac_factoriser lac_cholmod, lac_klu, lac_umfpack, lac_spqr_tall, lac_spqr_wide;

static inline double value_bytes(const lac_host_csr *a)
{
    return a->is_complex ? 16 : 8;
}

/* A complex operation costs four real ones. */
static inline double real_flops(const lac_host_csr *a, double flops)
{
    return a->is_complex ? 4 * flops : flops;
}

/* The form of a CHOLMOD function for the workspace's indices. */
#define CHOLMOD_FOR(common, name) \
    ((common)->itype == CHOLMOD_LONG ? cholmod_l_##name : cholmod_##name)

/* Starts a CHOLMOD workspace for A's indices that prints nothing. */
void start_common(const lac_host_csr *a, cholmod_common *common);
lac_factor_status status_of_common(const cholmod_common *common);

/* Headers for Aᵀ and for a vector of A's type, which borrow the arrays. */
cholmod_sparse transpose_of(const lac_host_csr *a);
cholmod_dense vector_of(const lac_host_csr *a, double *values, int64_t rows);

void conjugate(const lac_host_csr *a, double *vector, int64_t rows);

/* Moves a result, which is NULL after a failure, into x. */
lac_factor_status take_result(const lac_host_csr *a, cholmod_dense *result, double *x,
                              cholmod_common *common);

#endif
