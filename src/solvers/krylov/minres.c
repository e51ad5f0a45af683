/* MINRES, for Hermitian A and positive definite M. It minimises the residual in M⁻¹'s norm, so it
 * also carries r along in order to stop on the 2-norm. */
#include "solvers/krylov/krylov.h"
#include "solvers/krylov/minres_kernels.h"

static minres_args arguments(const lac_krylov *k, int64_t step)
{
    void *const *u = k->work, *const *w = k->work + 2;
    void *const *y = lac_krylov_has_identity(k) ? u : k->work + 4;
    int now = (int)(step % 2);
    return (minres_args){
        .state = k->state,
        .x = k->d,
        .r = k->r,
        .q = k->work[6],
        .u = u[now],
        .u_other = u[!now],
        .y = y[now],
        .y_other = y[!now],
        .w = w[now],
        .w_other = w[!now],
        .inverse_diagonal = k->m->inverse_diagonal,
        .count = k->a->rows,
    };
}

static lac_status start(lac_stream *stream, lac_krylov *k)
{
    minres_args a = arguments(k, 1);
    LAC_TRY(KRYLOV_LAUNCH(minres_start, &a));
    LAC_TRY(lac_krylov_precondition(stream, k, a.u_other, a.y_other));
    return KRYLOV_LAUNCH(minres_beta, &a);
}

static lac_status step(lac_stream *stream, lac_krylov *k, int64_t number)
{
    minres_args a = arguments(k, number);
    LAC_TRY(lac_system_apply(stream, k->a, LAC_PLAIN, a.y, a.q));
    LAC_TRY(KRYLOV_LAUNCH(minres_alpha, &a));
    LAC_TRY(KRYLOV_LAUNCH(minres_lanczos, &a));
    LAC_TRY(lac_krylov_precondition(stream, k, a.u_other, a.y_other));
    LAC_TRY(KRYLOV_LAUNCH(minres_beta, &a));
    return KRYLOV_LAUNCH(minres_update, &a);
}

const lac_krylov_method lac_minres = {"minres", .vectors = 7, .start = start, .step = step};
