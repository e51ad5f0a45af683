#include "cli/cli.h"

/* The output keeps the input's kind: dense or sparse, its field, and its symmetry. */
static lac_status run(cli_job *job)
{
    CLI_TRY(cli_open_device(job, NULL, 0)); /* unused, but a named one must exist */
    if (!job->output)
        return cli_fail(LAC_ERROR_ARGUMENT, "name the output with -o OUT (- for standard output)");
    lac_matrix *matrix = NULL;
    lac_dense *dense = NULL, *rhs = NULL;
    lac_file_info info;
    bool keeps_rhs = lac_file_type_of(job->output) == LAC_FILE_HARWELL_BOEING;
    CLI_TRY(cli_read(job, job->operands[0], &matrix, cli_flag(job, "sparse") ? NULL : &dense,
                     keeps_rhs ? &rhs : NULL, &info));
    if (cli_flag(job, "general"))
        info.symmetry = "general";
    if (matrix && cli_flag(job, "dense")) {
        CLI_TRY(lac_matrix_to_dense(matrix, LAC_COLUMN_MAJOR, &dense));
        cli_own(job, dense);
    }

    double start = cli_now();
    lac_write_options options = {.rhs = rhs, .like = &info};
    CLI_TRY(dense ? lac_dense_write(dense, job->output, &options)
                  : lac_matrix_write(matrix, job->output, &options));
    double write_seconds = cli_now() - start;
    cli_report(job, "device", json_string("cpu"));
    cli_report(job, "method", json_string("convert"));
    cli_report(job, "seconds", cli_json_number(job->read_seconds + write_seconds));
    cli_report(job, "read_seconds", cli_json_number(job->read_seconds));
    cli_report(job, "write_seconds", cli_json_number(write_seconds));
    return LAC_OK;
}

static const cli_option options[] = {
    {"general", NULL, "write both triangles of a symmetric matrix"},
    {"dense", NULL, "write a sparse input as an array"},
    {"sparse", NULL, "write the nonzeros of a dense input as coordinates"},
    {0},
};

CLI_COMMAND(convert, .operands = "IN", .least = 1, .most = 1,
            .summary = "Write a matrix or vector as another type of file",
            .details =
                "The extension of OUT gives its type: .mtx (Matrix Market), .rb "
                "(Rutherford-Boeing),\n.hb or .rua and the like (Harwell-Boeing), .npz "
                "(SciPy) or .npy (NumPy, dense).\nA final .gz, .bz2, .xz or .zst compresses.",
            .output = "the file to write", .options = options, .run = run)
