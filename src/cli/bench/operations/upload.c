/* An upload from pageable memory of as many values as the matrix has. */
#include "cli/bench/bench.h"

static double bytes_of(const bench_case *a)
{
    return (double)a->entries * (double)lac_value_size(a->type);
}

static lac_status pose(const cli_job *job, int parameter, bench_entrant *e)
{
    (void)job, (void)parameter;
    CLI_TRY(bench_random_dense(e, e->subject->entries, 1, &e->x));
    return lac_dense_create(e->context, e->subject->entries, 1, e->subject->type, &e->y);
}

static lac_status prepare(bench_entrant *e)
{
    void **host = e->state;
    *host = cli_alloc(1, (size_t)bytes_of(e->subject));
    e->method = "lac_dense_set";
    return lac_dense_get(e->x, *host);
}

static lac_status run(bench_entrant *e)
{
    return lac_dense_set(e->y, *(void **)e->state);
}

static void release(bench_entrant *e)
{
    free(*(void **)e->state);
}

static lac_status check(const bench_entrant *first, bench_entrant *e)
{
    bench_entrant source = *first;
    source.y = first->x;
    return bench_agree(&source, e, 0);
}

static void annotate(const bench_entrant *e, json_t *row)
{
    double seconds = json_number_value(json_object_get(row, "seconds"));
    json_object_set_new(row, "bytes_per_second", cli_json_number(bytes_of(e->subject) / seconds));
}

BENCH_OPERATION(
    upload, .name = "upload", .pose = pose,
    .ours = {.state_size = sizeof(void *), .prepare = prepare, .run = run, .release = release},
    .check = check, .annotate = annotate)
