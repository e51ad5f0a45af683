#include "core/call.h"
#include "core/stream.h"
#include "ops/plan.h"

lac_status lac_plan_set_stream(lac_plan *plan, lac_stream *stream)
{
    return LAC_CAPTURABLE_CALL(plan, lac_stream_bind(lac_context_of(plan), &plan->stream, stream));
}
