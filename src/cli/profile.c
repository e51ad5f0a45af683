/* --profile: time and bandwidth of each operation and kernel, summed by name and device. */
#include "cli/cli.h"

#include <string.h>

typedef struct {
    const char *name;
    char device[24];
    bool kernel;
    int64_t calls, bytes;
    double seconds;
} total;

enum { MOST_TOTALS = 1024, MOST_PRINTED = 20 };

static total totals[MOST_TOTALS];
static int total_count;

/* A call inside another is part of the outer one's row. */
static void add(void *user, const lac_trace_record *record)
{
    (void)user;
    if (record->depth > 0 && !record->kernel)
        return;
    total *t = totals;
    while (t < totals + total_count &&
           (strcmp(t->name, record->name) != 0 || strcmp(t->device, record->device) != 0))
        t++;
    if (t == totals + MOST_TOTALS)
        return;
    if (t == totals + total_count) {
        totals[total_count++] = (total){.name = record->name, .kernel = record->kernel};
        snprintf(t->device, sizeof t->device, "%s", record->device);
    }
    t->calls++;
    t->bytes += record->bytes;
    t->seconds += record->seconds;
}

static lac_status start(cli_job *job)
{
    if (cli_flag(job, "profile"))
        job->context_options.trace = (lac_trace){.report = add, .profile = true};
    return LAC_OK;
}

static int slowest_first(const void *a, const void *b)
{
    double left = ((const total *)a)->seconds, right = ((const total *)b)->seconds;
    return (left < right) - (left > right);
}

static void print_table(bool kernels)
{
    int printed = 0;
    for (const total *t = totals; t < totals + total_count && printed < MOST_PRINTED; t++) {
        if (t->kernel != kernels)
            continue;
        if (printed++ == 0)
            fprintf(stderr, "\n%-32s %-9s %8s %11s %11s%s\n", kernels ? "kernel" : "operation",
                    "device", "calls", "total ms", "each us", kernels ? "" : "      GB/s");
        fprintf(stderr, "%-32s %-9s %8" PRId64 " %11.3f %11.1f", t->name, t->device, t->calls,
                t->seconds * 1e3, t->seconds * 1e6 / (double)t->calls);
        if (t->bytes > 0)
            fprintf(stderr, " %9.2f", (double)t->bytes / t->seconds / 1e9);
        fputc('\n', stderr);
    }
}

static json_t *total_json(const total *t)
{
    return json_pack("{s:s, s:s, s:b, s:I, s:o, s:I, s:o}", "name", t->name, "device", t->device,
                     "kernel", t->kernel, "calls", (json_int_t)t->calls, "seconds",
                     cli_json_number(t->seconds), "bytes", (json_int_t)t->bytes, "bytes_per_second",
                     t->bytes ? cli_json_number((double)t->bytes / t->seconds) : json_null());
}

static lac_status finish(cli_job *job)
{
    if (!cli_flag(job, "profile"))
        return LAC_OK;
    qsort(totals, (size_t)total_count, sizeof *totals, slowest_first);
    if (!job->json || !json_is_object(job->report)) {
        print_table(false);
        print_table(true);
        return LAC_OK;
    }
    json_t *rows = json_array();
    for (int i = 0; i < total_count; i++)
        json_array_append_new(rows, total_json(&totals[i]));
    cli_report(job, "profile", rows);
    return LAC_OK;
}

static const cli_option options[] = {
    {"profile", NULL, "print the time and bandwidth of each operation"},
    {0},
};

CLI_EXTENSION(profile, .options = options, .started = start, .finished = finish)
