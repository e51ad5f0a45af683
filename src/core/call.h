/* What surrounds every public call: the NULL check, the current device, the capture rule and
 * the trace. */
#ifndef LAC_CORE_CALL_H
#define LAC_CORE_CALL_H

#include "core/context.h"

typedef struct lac_call {
    const char *name;
    bool capturable;
    lac_context *context;
    int previous_device;
    lac_status refusal;
    int64_t bytes;
    double start;
    struct lac_call *outer;
} lac_call;

/* Returns whether the call may go ahead. lac_call_end follows either way, and returns the
 * refusal or else `status`. */
bool lac_call_begin(lac_call *call, const void *handle);
lac_status lac_call_end(lac_status status);

/* Adds to the memory traffic that the trace reports for the running call. Tasks and transfers
 * count themselves. */
void lac_count_bytes(int64_t bytes);

/* The number of calls that the thread is inside. */
int lac_call_depth(void);

#define LAC_CALL_AS(may_capture, handle, work)                                                     \
    (!(handle)                                                                                     \
         ? lac_fail(LAC_ERROR_ARGUMENT, "%s: %s is NULL", __func__, #handle)                       \
         : lac_call_end(lac_call_begin(&(lac_call){.name = __func__, .capturable = (may_capture)}, \
                                       (handle))                                                   \
                            ? (work)                                                               \
                            : LAC_ERROR_CAPTURE))

/* The body of a public function: return LAC_CALL(a, transpose(a, result));
 * `work` runs in the context of `handle`, and is refused while that context's stream is captured.
 */
#define LAC_CALL(handle, work) LAC_CALL_AS(false, handle, work)

/* The same for a call that only checks its arguments and submits a task (see ops/task.h). */
#define LAC_CAPTURABLE_CALL(handle, work) LAC_CALL_AS(true, handle, work)

#endif
