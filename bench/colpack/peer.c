#include "cli/bench/runner.h"
#include "colpack/greedy.h"

static lac_status prepare(bench_entrant *e)
{
    lac_matrix_desc a = lac_matrix_describe(e->b ? e->b : e->a);
    if (a.index != LAC_I32)
        return LAC_ERROR_UNAVAILABLE;
    *(void **)e->state = colpack_graph(&a);
    return LAC_OK;
}

static lac_status run(bench_entrant *e)
{
    e->figure = colpack_color(*(void **)e->state, (int)e->count);
    return LAC_OK;
}

static void release(bench_entrant *e)
{
    colpack_free(*(void **)e->state);
}

#define PEER(id)                                                                      \
    BENCH_PEER(id, .operation = #id, .name = "colpack", .state_size = sizeof(void *), \
               .prepare = prepare, .run = run, .release = release)

PEER(color)
PEER(color2)
