/* A replayed graph of many SpMVs, against the peers' separate calls. Times are per SpMV. */
#include "cli/bench/bench.h"

enum { PRODUCTS = 100, MOST_ENTRIES = 2000000 }; /* past that, launches cost next to nothing */

static lac_status pose(const cli_job *job, int parameter, bench_entrant *e)
{
    (void)job, (void)parameter;
    if (e->subject->entries > MOST_ENTRIES)
        return LAC_ERROR_UNAVAILABLE;
    CLI_TRY(bench_random_dense(e, e->subject->cols, 1, &e->x));
    return lac_dense_create(e->context, e->subject->rows, 1, e->subject->type, &e->y);
}

static lac_status prepare(bench_entrant *e)
{
    e->steps = PRODUCTS;
    CLI_TRY(lac_spmv_plan(LAC_PLAIN, e->a, &(lac_plan_options){.method = e->method}, &e->plan));
    CLI_TRY(lac_capture_begin(e->context));
    lac_status status = LAC_OK;
    for (int i = 0; i < PRODUCTS && !status; i++)
        status = lac_spmv_execute(e->plan, lac_real(1), e->x, lac_real(0), e->y);
    lac_graph *graph = NULL;
    CLI_TRY(lac_capture_end(e->context, &graph));
    if (!status)
        status = lac_graph_instantiate(graph, e->state);
    lac_graph_free(graph);
    return status;
}

static lac_status run(bench_entrant *e)
{
    return lac_graph_launch(NULL, *(lac_graph_exec **)e->state);
}

static void release(bench_entrant *e)
{
    lac_graph_exec_free(*(lac_graph_exec **)e->state);
}

static lac_status check(const bench_entrant *first, bench_entrant *e)
{
    if (e != first)
        return bench_agree(first, e, 2000 * bench_epsilon(e->subject));
    return lac_validate_spmv(LAC_PLAIN, lac_real(1), e->a, e->x, lac_real(0), NULL, e->y, NULL);
}

BENCH_OPERATION(spmv_graph, .name = "spmv-graph", .peers = "spmv", .methods = "spmv", .pose = pose,
                .ours = {.state_size = sizeof(lac_graph_exec *),
                         .prepare = prepare,
                         .run = run,
                         .release = release},
                .check = check)
