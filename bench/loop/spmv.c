/* SpMV, and the Krylov methods on it. */
#include "common/krylov.h"
#include "loop/loop.h"

#include <string.h>

typedef struct {
    void (*multiply)(const lac_matrix_desc *a, const void *x, void *y, int threads);
    void (*scatter)(const lac_matrix_desc *a, const void *x, void *y);
    void (*invert_diagonal)(const lac_matrix_desc *a, void *inverse);
    krylov_steps steps;
} loops;

static lac_status copy(krylov *k, const void *x, void *y)
{
    size_t bytes = (size_t)k->a.rows * lac_value_size(k->a.type);
    if (x)
        memcpy(y, x, bytes);
    else
        memset(y, 0, bytes);
    return LAC_OK;
}

#define LOOPS "loop/spmv.inc"
#include "loop/each_type.h"

static const loops *const typed[] = BY_TYPE(&loops);

void loop_spmv(const lac_matrix_desc *a, const void *x, void *y, int threads)
{
    typed[a->type]->multiply(a, x, y, threads);
}

static lac_status describe(bench_entrant *e)
{
    *(lac_matrix_desc *)e->state = lac_matrix_describe(e->a);
    return LAC_OK;
}

static lac_status multiply(bench_entrant *e)
{
    const lac_matrix_desc *a = e->state;
    if (e->op == LAC_PLAIN)
        loop_spmv(a, lac_dense_values(e->x), lac_dense_values(e->y), e->threads);
    else
        typed[a->type]->scatter(a, lac_dense_values(e->x), lac_dense_values(e->y));
    return LAC_OK;
}

static lac_status prepare_krylov(bench_entrant *e)
{
    krylov *k = e->state;
    CLI_TRY(krylov_prepare(e, &typed[e->subject->type]->steps));
    if (k->preconditioned)
        typed[k->a.type]->invert_diagonal(&k->a, k->inverse_diagonal);
    return LAC_OK;
}

BENCH_PEER(spmv, .operation = "spmv", .name = "openmp-csr-loop",
           .state_size = sizeof(lac_matrix_desc), .prepare = describe, .run = multiply)

#define KRYLOV_PEER(id)                                                                       \
    BENCH_PEER(id, .operation = #id, .name = "openmp-csr-loop", .state_size = sizeof(krylov), \
               .prepare = prepare_krylov, .run = krylov_##id, .release = krylov_release)

KRYLOV_PEER(cg)
KRYLOV_PEER(bicgstab)
KRYLOV_PEER(solve)
