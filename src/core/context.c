#include "core/call.h"
#include "core/kernel.h"
#include "core/memory.h"

#include <ctype.h>
#include <omp.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_THREADS = 1024 };

static void destroy(void *handle)
{
    lac_context *context = handle;
    lac_free(&context->own_stream, context->own_stream.partials);
    context->driver->close(context);
    lac_host_free(context, context);
}

static lac_status open_device(const lac_driver *driver, int ordinal,
                              const lac_context_options *options, lac_context **result)
{
    if (driver->absent)
        return lac_fail(LAC_ERROR_UNAVAILABLE, "%s is unavailable: %s", driver->name,
                        driver->absent);
    lac_context settings = {
        .driver = driver,
        .allocator = options->allocator,
        .has_fp64 = true,
        .threads = options->threads ? options->threads : omp_get_max_threads(),
    };
    lac_context *context = lac_host_alloc(&settings, 1, sizeof *context);
    if (!context)
        return LAC_ERROR_MEMORY;
    *context = settings;
    context->object = (lac_object){.context = context, .references = 1, .destroy = destroy};
    context->own_stream.object = (lac_object){.context = context, .references = 1};
    context->stream = &context->own_stream;

    lac_status status = driver->open(context, ordinal);
    snprintf(context->name, sizeof context->name, lac_on_cpu(context) ? "%s" : "%s:%d",
             driver->name, context->ordinal);
    if (!status)
        status = lac_alloc(context->stream, 1, LAC_PARTIALS_BYTES, &context->stream->partials);
    if (status)
        lac_release(context);
    else
        *result = context;
    return status;
}

/* Matches "NAME" and "NAME:ORDINAL". */
static bool names_driver(const char *device, const lac_driver *driver, int *ordinal)
{
    size_t length = strlen(driver->name);
    if (strncmp(device, driver->name, length) != 0)
        return false;
    const char *rest = device + length;
    if (rest[0] != ':' || !isdigit((unsigned char)rest[1]))
        return rest[0] == '\0';
    char *end = NULL;
    *ordinal = (int)lac_min(strtol(rest + 1, &end, 10), INT32_MAX);
    return *end == '\0';
}

lac_status lac_context_create_with(const char *device, const lac_context_options *options,
                                   lac_context **context)
{
    LAC_REQUIRE(context);
    *context = NULL;
    const lac_context_options defaults = {0};
    options = options ? options : &defaults;
    if (options->threads < 0 || options->threads > MOST_THREADS)
        return lac_fail(LAC_ERROR_ARGUMENT, "the thread count is %d, but must be from 1 to %d",
                        options->threads, MOST_THREADS);
    if (!options->allocator.allocate != !options->allocator.release)
        return lac_fail(LAC_ERROR_ARGUMENT, "an allocator needs both allocate and release");

    bool automatic = !device || strcmp(device, "auto") == 0;
    for (const lac_driver *const *driver = lac_gpu_drivers; *driver; driver++) {
        int ordinal = 0;
        if (automatic && open_device(*driver, LAC_ANY_GPU, options, context) == LAC_OK)
            return LAC_OK;
        if (!automatic && names_driver(device, *driver, &ordinal))
            return open_device(*driver, ordinal, options, context);
    }
    if (automatic || strcmp(device, lac_cpu_driver.name) == 0)
        return open_device(&lac_cpu_driver, 0, options, context);
    return lac_fail(LAC_ERROR_ARGUMENT,
                    "unknown device \"%s\"; choose auto, cpu, cuda[:N] or opencl[:N]", device);
}

lac_status lac_context_create(const char *device, lac_context **context)
{
    return lac_context_create_with(device, NULL, context);
}

lac_status lac_host_context(const lac_context *context, lac_context **host)
{
    lac_context_options options = {.threads = context->threads, .allocator = context->allocator};
    return open_device(&lac_cpu_driver, 0, &options, host);
}

void lac_context_free(lac_context *context)
{
    lac_release(context);
}

const char *lac_context_device(const lac_context *context)
{
    return context ? context->name : "";
}

lac_status lac_context_wait(lac_context *context)
{
    return LAC_CALL(context, lac_wait(context->stream));
}

lac_status lac_check_precision(const lac_context *context, lac_value_type type)
{
    if (context->has_fp64 || lac_real_type(type) != LAC_F64)
        return LAC_OK;
    return lac_fail(LAC_ERROR_UNAVAILABLE, "%s has no double precision; use f32 or c64",
                    context->name);
}

int lac_threads_for(const lac_context *context, int64_t work, int64_t grain)
{
    return (int)lac_max(1, lac_min(context->threads, work / grain));
}
