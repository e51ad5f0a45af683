/* LSMR, for least squares of any shape and rank. Without column scaling, the d that it finds is
 * the one of least norm. */
#include "solvers/krylov/krylov.h"
#include "solvers/krylov/lsmr_kernels.h"

static lsmr_args arguments(const lac_krylov *k)
{
    return (lsmr_args){
        .state = k->state,
        .x = k->d,
        .u = k->r,
        .v = k->work[0],
        .z = lac_krylov_has_identity(k) ? k->work[0] : k->work[1],
        .q = k->work[2],
        .h = k->work[3],
        .h_bar = k->work[4],
        .inverse_diagonal = k->m->inverse_diagonal,
        .count = k->a->rows,
    };
}

static lac_status advance_unknowns(lac_stream *stream, lac_krylov *k, lsmr_args *a)
{
    a->count = k->a->cols;
    LAC_TRY(lac_system_apply(stream, k->a, LAC_ADJOINT, a->u, a->q));
    LAC_TRY(KRYLOV_LAUNCH(lsmr_right, a));
    return KRYLOV_LAUNCH(lsmr_update, a);
}

static lac_status start(lac_stream *stream, lac_krylov *k)
{
    lsmr_args a = arguments(k);
    void *zeroed[] = {a.x, a.v, a.z, a.h, a.h_bar};
    for (size_t i = 0; i < LAC_COUNT(zeroed); i++)
        LAC_TRY(lac_fill(stream, zeroed[i], 0, k->a->cols, lac_value_size(k->a->type)));
    a.starting = true;
    return advance_unknowns(stream, k, &a);
}

static lac_status step(lac_stream *stream, lac_krylov *k, int64_t number)
{
    (void)number;
    lsmr_args a = arguments(k);
    LAC_TRY(lac_system_apply(stream, k->a, LAC_PLAIN, a.z, a.q));
    LAC_TRY(KRYLOV_LAUNCH(lsmr_left, &a));
    return advance_unknowns(stream, k, &a);
}

const lac_krylov_method lac_lsmr = {"lsmr", .vectors = 5, .start = start, .step = step};
