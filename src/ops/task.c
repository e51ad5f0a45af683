#include "ops/task.h"

#include "core/call.h"
#include "ops/plan.h"

lac_status lac_submit(lac_stream *stream, const lac_task *task)
{
    if (task->plan && !lac_captured_by_caller(stream))
        LAC_TRY(lac_plan_update(stream, task->plan));
    lac_count_bytes(task->bytes);
    return task->run(stream, task);
}
