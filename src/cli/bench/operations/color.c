/* Colouring the graph of A + Aᵀ at distance `count`.
 *
 * Lacuna starts from A. Peers need a symmetric pattern, and get it untimed: as b, or as A itself if
 * b is NULL. y is room for one int32_t a row, and `figure` is the number of colours. */
#include "cli/bench/bench.h"

#include <string.h>

/* At distance 2, the hubs of a larger power-law graph keep the peers busy for minutes. */
enum { MOST_GRAPH_ENTRIES = 2000000 };

static lac_status pose(const cli_job *job, int distance, bench_entrant *e)
{
    (void)job;
    const bench_case *a = e->subject;
    bool hubs = strcmp(a->class_name, "graph") == 0 && a->entries > MOST_GRAPH_ENTRIES;
    if (a->rows != a->cols || (distance == 2 && hubs))
        return LAC_ERROR_UNAVAILABLE;
    e->count = distance;
    if (!e->runner->operation)
        return LAC_OK;
    if (!a->symmetric)
        CLI_TRY(lac_add(LAC_PLAIN, LAC_TRANSPOSE, lac_real(1), e->a, lac_real(1), e->a, &e->b));
    return lac_dense_create(e->context, a->rows, 1, LAC_F32, &e->y);
}

static lac_status run(bench_entrant *e)
{
    lac_coloring **coloring = e->state;
    lac_coloring_free(*coloring);
    CLI_TRY(lac_color(e->a, &(lac_color_options){(int)e->count, e->method}, coloring));
    lac_coloring_desc desc = lac_coloring_describe(*coloring);
    e->method = desc.method;
    e->figure = (double)desc.count;
    return LAC_OK;
}

static void release(bench_entrant *e)
{
    lac_coloring_free(*(lac_coloring **)e->state);
}

/* A peer's colouring need not be valid to be a baseline: csrcolor's sometimes is not. */
static lac_status check(const bench_entrant *first, bench_entrant *e)
{
    (void)first;
    if (e->runner->operation)
        return LAC_OK;
    int32_t *colors = cli_alloc((size_t)e->subject->rows + 1, sizeof *colors);
    lac_status status = lac_coloring_get(*(lac_coloring **)e->state, colors);
    if (!status)
        status = lac_validate_coloring(e->a, (int)e->count, colors, NULL);
    free(colors);
    return status;
}

static double floor_bytes(const bench_entrant *e)
{
    const bench_case *a = e->subject;
    return (double)((a->entries + a->rows) * (int64_t)lac_index_size(a->index) + 4 * a->rows);
}

#define COLOR(id, distance)                                                                \
    BENCH_OPERATION(id, .name = #id, .methods = "color", .figure = "colors", .pose = pose, \
                    .parameter = distance, .check = check, .floor_bytes = floor_bytes,     \
                    .ours = {.state_size = sizeof(void *), .run = run, .release = release})

COLOR(color, 1)
COLOR(color2, 2)
