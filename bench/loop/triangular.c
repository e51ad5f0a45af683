/* Textbook substitution, ILU(0) and IC(0), for 32-bit indices. Only columns run in parallel. */
#include "loop/loop.h"

#include <complex.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    void (*substitute)(const lac_matrix_desc *t, const void *b, void *x);
    void (*ilu0)(const lac_matrix_desc *c, int32_t *at, int32_t *diagonals);
    void (*ic0)(const lac_matrix_desc *c, int32_t *at);
} loops;

#define LOOPS "loop/triangular.inc"
#include "loop/each_type.h"

static const loops *const typed[] = BY_TYPE(&loops);

typedef struct {
    lac_matrix_desc matrix;
    int32_t *work;
    void *original; /* the values before any factorisation */
} state;

static lac_status prepare_solve(bench_entrant *e)
{
    state *s = e->state;
    s->matrix = lac_matrix_describe(e->b ? e->b : e->c);
    return s->matrix.index == LAC_I32 ? LAC_OK : LAC_ERROR_UNAVAILABLE;
}

static lac_status solve(bench_entrant *e)
{
    const lac_matrix_desc *t = e->state;
    size_t bytes = (size_t)t->rows * lac_value_size(t->type);
    char *x = lac_dense_values(e->x), *y = lac_dense_values(e->y);
    if (e->count == 1) {
        typed[t->type]->substitute(t, x, y);
        return LAC_OK;
    }
#pragma omp parallel for num_threads(e->threads)
    for (size_t j = 0; j < (size_t)e->count; j++)
        typed[t->type]->substitute(t, x + j * bytes, y + j * bytes);
    return LAC_OK;
}

static size_t value_bytes(const state *s)
{
    return (size_t)s->matrix.entries * lac_value_size(s->matrix.type);
}

static lac_status prepare_factor(bench_entrant *e)
{
    state *s = e->state;
    CLI_TRY(prepare_solve(e));
    e->bytes = 2 * s->matrix.rows * (int64_t)sizeof *s->work;
    s->work = calloc(1, (size_t)e->bytes + 1);
    s->original = malloc(value_bytes(s) + 1);
    if (!s->work || !s->original)
        return cli_fail(LAC_ERROR_MEMORY, "no memory for the loop's workspace");
    memcpy(s->original, s->matrix.values, value_bytes(s));
    return LAC_OK;
}

/* A CPU's speed depends on the values, so each run starts from A's. */
static lac_status factor(bench_entrant *e)
{
    const state *s = e->state;
    memcpy((void *)s->matrix.values, s->original, value_bytes(s));
    if (e->runner->parameter)
        typed[s->matrix.type]->ic0(&s->matrix, s->work);
    else
        typed[s->matrix.type]->ilu0(&s->matrix, s->work, s->work + s->matrix.rows);
    return LAC_OK;
}

static void release(bench_entrant *e)
{
    const state *s = e->state;
    free(s->work);
    free(s->original);
}

BENCH_PEER(trsv, .operation = "trsv", .name = "csr-loop", .state_size = sizeof(state),
           .prepare = prepare_solve, .run = solve)
BENCH_PEER(ilu0, .operation = "ilu0", .name = "csr-loop", .state_size = sizeof(state),
           .prepare = prepare_factor, .run = factor, .release = release)
BENCH_PEER(ic0, .operation = "ic0", .name = "csr-loop", .parameter = true,
           .state_size = sizeof(state), .prepare = prepare_factor, .run = factor,
           .release = release)
