/* Reports to the context's trace. */
#ifndef LAC_CORE_TRACE_H
#define LAC_CORE_TRACE_H

#include "core/context.h"

static inline bool lac_is_traced(const lac_context *context)
{
    return context->trace.report || context->logs;
}

/* The time in seconds. Under a profile, it first waits for the device. */
double lac_trace_clock(lac_context *context);

/* Fills in the device, and sends the record to the callback and the log. */
void lac_trace_report(const lac_context *context, lac_trace_record record);

/* Under a profile, reports the loading of a kernel that began at `start`, and takes its time out of
 * the calls around it. */
void lac_profile_loading(lac_context *context, double start);

/* Launches a built-in kernel under a profile. */
lac_status lac_profile_launch(lac_stream *stream, const struct lac_launch *launch);

#endif
