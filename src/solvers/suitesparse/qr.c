/* Rank-revealing QR by SPQR: of A for least squares, and of Aᵀ for least norm. */
#include "solvers/suitesparse/suitesparse.h"

#include <SuiteSparseQR_C.h>

typedef struct {
    cholmod_common common;
    SuiteSparseQR_C_factorization *factors;

    bool wide;
} qr;

enum { R_BOUND, H_BOUND }; /* in SPQR_istat: the most entries of each */

/* The pattern is analysed on the first call, and the values are factored on later ones. */
static lac_factor_status analyse_or_factor(void *state, const lac_host_csr *a)
{
    qr *f = state;
    cholmod_sparse transpose = transpose_of(a);
    cholmod_sparse *copy = f->wide ? NULL : cholmod_l_transpose(&transpose, 1, &f->common);
    cholmod_sparse *matrix = f->wide ? &transpose : copy;
    if (matrix && f->factors)
        SuiteSparseQR_C_numeric(SPQR_DEFAULT_TOL, matrix, f->factors, &f->common);
    else if (matrix)
        f->factors = SuiteSparseQR_C_symbolic(SPQR_ORDERING_COLAMD, true, matrix, &f->common);
    lac_factor_status status = status_of_common(&f->common);
    cholmod_l_free_sparse(&copy, &f->common);
    return status;
}

static lac_factor_status analyse_tall(void *state, const lac_host_csr *a, bool thorough,
                                      lac_forecast *forecast)
{
    qr *f = state;
    start_common(a, &f->common);
    (void)thorough; /* the other orderings form AᴴA, which one full row makes full */
    lac_factor_status status = analyse_or_factor(f, a);
    forecast->flops = real_flops(a, f->common.SPQR_flopcount_bound);
    forecast->entries = (double)(f->common.SPQR_istat[R_BOUND] + f->common.SPQR_istat[H_BOUND]);
    forecast->bytes = 2 * (forecast->entries + (double)a->entries) * value_bytes(a);
    return status;
}

static lac_factor_status analyse_wide(void *state, const lac_host_csr *a, bool thorough,
                                      lac_forecast *forecast)
{
    ((qr *)state)->wide = true;
    return analyse_tall(state, a, thorough, forecast);
}

/* A E = Q R, so x = E R⁻¹ Qᴴ b. */
static lac_factor_status solve_tall(void *state, const lac_host_csr *a, double *b, double *x)
{
    qr *f = state;
    cholmod_dense rhs = vector_of(a, b, a->rows);
    cholmod_dense *y = SuiteSparseQR_C_qmult(SPQR_QTX, f->factors, &rhs, &f->common);
    lac_factor_status status = take_result(
        a, y ? SuiteSparseQR_C_solve(SPQR_RETX_EQUALS_B, f->factors, y, &f->common) : NULL, x,
        &f->common);
    cholmod_l_free_dense(&y, &f->common);
    return status;
}

/* Aᵀ E = Q R, so conj(x) = Q R⁻ᴴ Eᵀ conj(b). */
static lac_factor_status solve_wide(void *state, const lac_host_csr *a, double *b, double *x)
{
    qr *f = state;
    cholmod_dense rhs = vector_of(a, b, a->rows);
    conjugate(a, b, a->rows);
    cholmod_dense *y = SuiteSparseQR_C_solve(SPQR_RTX_EQUALS_ETB, f->factors, &rhs, &f->common);
    lac_factor_status status = take_result(
        a, y ? SuiteSparseQR_C_qmult(SPQR_QX, f->factors, y, &f->common) : NULL, x, &f->common);
    cholmod_l_free_dense(&y, &f->common);
    conjugate(a, x, a->cols);
    return status;
}

static void destroy(void *state)
{
    qr *f = state;
    SuiteSparseQR_C_free(&f->factors, &f->common);
    cholmod_l_finish(&f->common);
}

const lac_factoriser lac_spqr_tall = {sizeof(qr), analyse_tall, analyse_or_factor, solve_tall,
                                      destroy};
const lac_factoriser lac_spqr_wide = {sizeof(qr), analyse_wide, analyse_or_factor, solve_wide,
                                      destroy};
