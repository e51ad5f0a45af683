/* One cycle of GMRES, preconditioned on the right. The flexible form keeps each M⁻¹ v beside the
 * basis, so M may differ from one step to the next. */
#include "solvers/krylov/gmres_kernels.h"
#include "solvers/krylov/krylov.h"

enum { PRECONDITIONED, BASIS, SMALL }; /* in k->work */

static bool is_flexible(const lac_krylov *k)
{
    return k->method == &lac_fgmres && !k->m->diagonal;
}

/* An odd number of cache lines or so, which keeps the vectors aligned and in different sets. */
static int64_t stride_of(const lac_krylov *k)
{
    return (lac_ceil_div(k->a->rows, 32) | 1) * 32;
}

static void *vector_at(const lac_krylov *k, int array, int64_t j)
{
    return lac_element(k->work[array], j * stride_of(k), lac_value_size(k->a->type));
}

static void prepare(lac_krylov *k)
{
    size_t size = lac_value_size(k->a->type);
    int64_t restart = k->restart;
    k->work[PRECONDITIONED] =
        lac_take(&k->memory, (is_flexible(k) ? restart : 1) * stride_of(k), size);
    k->work[BASIS] = lac_take(&k->memory, (restart + 1) * stride_of(k), size);
    k->work[SMALL] = lac_take(&k->memory, (restart + 1) * (GMRES_HESSENBERG + restart), size);
}

static gmres_args arguments(const lac_krylov *k, int64_t column)
{
    return (gmres_args){
        .state = k->state,
        .small = k->work[SMALL],
        .inverse_diagonal = k->m->inverse_diagonal,
        .count = k->a->rows,
        .restart = k->restart,
        .column = column,
        .stride = stride_of(k),
    };
}

static lac_status step(lac_stream *stream, lac_krylov *k, int64_t j)
{
    gmres_args a = arguments(k, j);
    a.w = vector_at(k, BASIS, j);
    a.previous = j ? a.w : k->r;
    a.z = lac_krylov_has_identity(k) ? a.w : vector_at(k, PRECONDITIONED, is_flexible(k) ? j : 0);
    LAC_TRY(KRYLOV_LAUNCH(gmres_normalise, &a));
    LAC_TRY(lac_krylov_precondition(stream, k, a.w, a.z));
    a.w = vector_at(k, BASIS, j + 1);
    LAC_TRY(lac_system_apply(stream, k->a, LAC_PLAIN, a.z, a.w));
    for (a.row = 0; a.row <= j + 1; a.row++) {
        a.previous = a.row > 0 ? vector_at(k, BASIS, a.row - 1) : NULL;
        a.next = a.row <= j ? vector_at(k, BASIS, a.row) : NULL;
        LAC_TRY(KRYLOV_LAUNCH(gmres_project, &a));
    }
    return LAC_OK;
}

static lac_status finish(lac_stream *stream, lac_krylov *k)
{
    bool applied = is_flexible(k) || k->m->diagonal;
    gmres_args a = arguments(k, k->iterations), once = a;
    once.count = 1;
    a.previous = k->work[is_flexible(k) ? PRECONDITIONED : BASIS];
    a.w = applied ? k->d : k->r;
    LAC_TRY(KRYLOV_LAUNCH(gmres_solve, &once));
    LAC_TRY(KRYLOV_LAUNCH(gmres_combine, &a));
    return applied ? LAC_OK : lac_precond_apply(stream, k->m, k->r, k->d);
}

const lac_krylov_method lac_gmres = {
    "gmres", .restarts = true, .prepare = prepare, .step = step, .finish = finish,
};
const lac_krylov_method lac_fgmres = {
    "fgmres", .restarts = true, .prepare = prepare, .step = step, .finish = finish,
};
