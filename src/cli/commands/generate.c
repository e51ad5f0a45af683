/* lacuna generate: writes a test matrix. */
#include "cli/cli.h"

#include <string.h>

static lac_status make(cli_job *job, lac_matrix **a)
{
    const char *kind = job->operands[0], *tile_path = cli_text(job, "tile", NULL);
    int64_t size = 0, seed = 0;
    CLI_TRY(cli_parse_integer("the size", job->operands[1], 1, INT64_MAX, &size));
    CLI_TRY(cli_integer(job, "seed", 0, INT64_MAX, &seed));
    if ((strcmp(kind, "tiled") == 0) != (tile_path != NULL))
        return cli_fail(LAC_ERROR_ARGUMENT, "the kind tiled and --tile FILE go together");
    CLI_TRY(cli_open_device(job, NULL, 0));
    if (tile_path) {
        lac_matrix *tile = NULL;
        CLI_TRY(cli_read_matrix(job, tile_path, &tile));
        CLI_TRY(cli_place_matrix(job, &tile));
        return lac_generate_tiled(tile, size, (uint64_t)seed, a);
    }
    lac_generate_options options = {.type = job->type,
                                    .index = job->index,
                                    .seed = (uint64_t)seed,
                                    .unsymmetric = cli_flag(job, "unsymmetric"),
                                    .block_size = job->block_size};
    return lac_generate(job->context, kind, size, &options, a);
}

static lac_status run(cli_job *job)
{
    lac_matrix *a = NULL;
    double start = cli_now();
    CLI_TRY(make(job, &a));
    cli_own(job, a);
    CLI_TRY(lac_context_wait(job->context));
    cli_report_run(job, job->operands[0], cli_now() - start);
    lac_matrix_desc desc = lac_matrix_describe(a);
    cli_report(job, "rows", json_integer(desc.rows));
    cli_report(job, "cols", json_integer(desc.cols));
    cli_report(job, "entries", json_integer(desc.entries));
    return cli_write_matrix(job, a);
}

static const cli_option options[] = {
    {"seed", "N", "of the random values and points (default: 0)"},
    {"unsymmetric", NULL, "draw the random values of (i, j) and (j, i) separately"},
    {"tile", "FILE", "the matrix that the kind tiled repeats"},
    {NULL, NULL, NULL},
};

CLI_COMMAND(
    generate, .operands = "KIND SIZE", .least = 2, .most = 2, .summary = "Write a test matrix",
    .details = "KIND                     SIZE       Matrix\n"
               "poisson2d                grid side  5-point Laplacian\n"
               "poisson3d, poisson27     grid side  7- and 27-point Laplacians\n"
               "variable7, variable27    grid side  the same stencils, random values\n"
               "block                    grid side  27-point, random blocks of --block-size\n"
               "diffusion                grid side  7-point, coefficient jumps of 1e6\n"
               "elasticity               grid side  trilinear 3D elasticity\n"
               "mesh, mesh-laplacian     points     3D points joined to about 15 neighbours\n"
               "rmat, rmat-ones          log2 rows  R-MAT graph: random values, or ones\n"
               "tiled                    copies     --tile along the diagonal, each copy varied",
    .output = "the matrix (default: standard output)", .options = options, .run = run)
