/* Reading a case's file into CSR on the device. bench/files.py compares that with SciPy. */
#include "cli/bench/bench.h"

#include <sys/stat.h>

static lac_status pose(const cli_job *job, int parameter, bench_entrant *e)
{
    (void)job, (void)parameter;
    struct stat file;
    if (!e->subject->path || stat(e->subject->path, &file) != 0 || !S_ISREG(file.st_mode))
        return cli_fail(LAC_ERROR_UNAVAILABLE, "%s is not a file", e->subject->name);
    e->figure = (double)file.st_size;
    e->method = "lac_matrix_read";
    return LAC_OK;
}

static lac_status run(bench_entrant *e)
{
    lac_read_options options = {.type = e->subject->type, .index = e->subject->index};
    lac_matrix_free(e->c);
    return lac_matrix_read(e->context, e->subject->path, &options, &e->c);
}

/* The case itself came from the same reader, so there is nothing independent to compare with. */
BENCH_OPERATION(read, .name = "read", .figure = "file_bytes", .pose = pose, .ours = {.run = run})
