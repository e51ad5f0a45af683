#include "core/trace.h"

#include "core/call.h"
#include "core/kernel.h"
#include "core/stream.h"

#include <omp.h>
#include <stdio.h>

static _Thread_local double loading_seconds;

double lac_trace_clock(lac_context *context)
{
    if (context->trace.profile)
        lac_wait_for_streams(context);
    return omp_get_wtime() - loading_seconds;
}

void lac_trace_report(const lac_context *context, lac_trace_record record)
{
    record.device = context->name;
    if (context->logs)
        fprintf(stderr, "lacuna: %s %*s%s %.1f us: %s%s%s\n", record.device, 2 * record.depth, "",
                record.name, record.seconds * 1e6, lac_status_name(record.status),
                record.status ? ": " : "", record.status ? lac_last_error() : "");
    if (context->trace.report)
        context->trace.report(context->trace.user, &record);
}

void lac_profile_loading(lac_context *context, double start)
{
    if (!context->trace.profile)
        return;
    double seconds = lac_trace_clock(context) - start;
    loading_seconds += seconds;
    lac_trace_report(context, (lac_trace_record){.name = "loading kernels",
                                                 .depth = lac_call_depth(),
                                                 .kernel = true,
                                                 .seconds = seconds});
}

lac_status lac_profile_launch(lac_stream *stream, const lac_launch *launch)
{
    lac_context *context = lac_context_of(stream);
    double start = lac_trace_clock(context);
    lac_status status = context->driver->launch(stream, launch);
    lac_trace_report(context, (lac_trace_record){.name = launch->kernel->name,
                                                 .status = status,
                                                 .depth = lac_call_depth(),
                                                 .kernel = true,
                                                 .seconds = lac_trace_clock(context) - start});
    return status;
}
