/* lacuna color: colours the graph of A + Aᵀ. */
#include "cli/cli.h"

#include <string.h>

static void free_coloring(void *handle)
{
    lac_coloring_free(handle);
}

static int64_t *owned_integers(cli_job *job, int64_t count)
{
    void *block = cli_alloc((size_t)count + 1, sizeof(int64_t));
    cli_own(job, block);
    return block;
}

static lac_status write_colors(cli_job *job, const lac_coloring *coloring, const char *path)
{
    int64_t rows = lac_coloring_describe(coloring).rows, *wide = owned_integers(job, rows);
    int32_t *colors = (int32_t *)owned_integers(job, rows / 2);
    CLI_TRY(lac_coloring_get(coloring, colors));
    for (int64_t i = 0; i < rows; i++)
        wide[i] = colors[i];
    return lac_integers_write(job->host, wide, rows, path);
}

/* Rows count from 1 in files. */
static lac_status write_order(cli_job *job, const lac_coloring *coloring, const char *path)
{
    int64_t rows = lac_coloring_describe(coloring).rows, *order = owned_integers(job, rows);
    lac_permutation *permutation = NULL;
    CLI_TRY(lac_coloring_permutation(coloring, NULL, &permutation));
    lac_status status = lac_permutation_get(permutation, order);
    lac_permutation_free(permutation);
    for (int64_t i = 0; i < rows; i++)
        order[i]++;
    return status ? status : lac_integers_write(job->host, order, rows, path);
}

static lac_status run(cli_job *job)
{
    int64_t distance = 1;
    lac_matrix *a = NULL;
    CLI_TRY(cli_integer(job, "distance", 1, 2, &distance));
    CLI_TRY(cli_read_matrix(job, job->operands[0], &a));
    /* The CPU colours a graph faster than it could be sent to a GPU. */
    CLI_TRY(cli_open_device(job, "color", 0));
    CLI_TRY(cli_place_matrix(job, &a));

    lac_coloring *coloring = NULL;
    double start = cli_now();
    lac_status status = lac_color(a, &(lac_color_options){(int)distance, job->method}, &coloring);
    if (status)
        return cli_fail(status, "%s: %s", job->operands[0], lac_last_error());
    cli_defer(job, coloring, free_coloring);
    CLI_TRY(lac_context_wait(job->context));
    lac_coloring_desc desc = lac_coloring_describe(coloring);
    cli_report_run(job, desc.method, cli_now() - start);
    if (strcmp(desc.method, "greedy") == 0)
        cli_report(job, "device", cli_json_text(lac_context_device(job->host)));
    cli_report(job, "colors", json_integer(desc.count));
    cli_report(job, "distance", json_integer(distance));

    if (cli_text(job, "order", NULL))
        CLI_TRY(write_order(job, coloring, cli_text(job, "order", NULL)));
    if (job->output || !job->json)
        CLI_TRY(write_colors(job, coloring, job->output ? job->output : "-"));
    if (job->output && !job->json)
        fprintf(cli_text_stream(job), "%" PRId64 " colours at distance %d, by %s\n", desc.count,
                desc.distance, desc.method);
    return LAC_OK;
}

static const cli_option options[] = {
    {"distance", "1|2", "2 also separates rows that share a neighbour (default: 1)"},
    {"order", "FILE", "also write the rows, from 1, grouped by colour"},
    {NULL, NULL, NULL},
};

CLI_COMMAND(color, .operands = "A", .least = 1, .most = 1, .summary = "Colour the graph of A + Aᵀ",
            .details = "Methods: greedy, speculative, jones-plassmann, cusparse.",
            .output = "the colour of each row, from 0 (default: standard output)",
            .options = options, .run = run)
