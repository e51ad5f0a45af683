/* lacuna devices: every back end's devices, or why it has none. */
#include "cli/cli.h"

static json_t *device_json(const lac_device_info *d)
{
    return json_pack("{s:s, s:o, s:o, s:o, s:o, s:o, s:b, s:b, s:i, s:i, s:i, s:I, s:I, s:I}",
                     "device", d->id, "name", cli_json_text(d->name), "vendor",
                     cli_json_text(d->vendor), "platform", cli_json_text(d->platform), "version",
                     cli_json_text(d->version), "driver", cli_json_text(d->driver), "gpu",
                     d->is_gpu, "fp64", d->has_fp64, "units", d->units, "clock_mhz", d->clock_mhz,
                     "largest_group", d->largest_group, "memory_bytes", (json_int_t)d->memory_bytes,
                     "cache_bytes", (json_int_t)d->cache_bytes, "local_bytes",
                     (json_int_t)d->local_bytes);
}

static void print_device(const lac_device_info *d)
{
    printf("%-9s %s\n", d->id, d->name);
    printf("          %s; %s%s%s\n", d->platform, d->version, *d->driver ? "; driver " : "",
           d->driver);
    printf("          %d %s", d->units, d->largest_group ? "units" : "threads");
    if (d->clock_mhz)
        printf(" at %d MHz", d->clock_mhz);
    printf(", %.1f GiB of memory, %.1f MiB of cache, %s\n", (double)d->memory_bytes / (1 << 30),
           (double)d->cache_bytes / (1 << 20),
           d->has_fp64 ? "double precision" : "no double precision");
    if (d->largest_group)
        printf("          groups of up to %d threads with %" PRId64 " KiB of local memory\n",
               d->largest_group, d->local_bytes / 1024);
}

static lac_status run(cli_job *job)
{
    json_t *devices = json_array(), *missing = json_object();
    cli_report(job, "devices", devices);
    cli_report(job, "missing", missing);
    const char *backend = NULL;
    for (int b = 0; (backend = lac_backend_name(b)); b++) {
        int count = 0;
        if (lac_device_count(backend, &count)) {
            json_object_set_new(missing, backend, cli_json_text(lac_last_error()));
            if (!job->json)
                puts(lac_last_error());
        }
        for (int i = 0; i < count; i++) {
            lac_device_info info;
            CLI_TRY(lac_device_describe(backend, i, &info));
            json_array_append_new(devices, device_json(&info));
            if (!job->json)
                print_device(&info);
        }
    }
    return LAC_OK;
}

CLI_COMMAND(devices, .operands = "", .summary = "List the devices, and why a back end is missing",
            .run = run)
