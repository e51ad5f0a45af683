/* A job is queued work as an object, so that it can run later: in a graph, or once a user event
 * has finished. It never changes, and retains all that it uses.
 *
 * Work behind an unfinished user event is held here on the host, not on the device. So a failed
 * event can drop it on every device, and no driver call can block behind it. */
#ifndef LAC_CORE_JOB_H
#define LAC_CORE_JOB_H

#include "core/context.h"

typedef struct lac_job lac_job;

/* All but `run` are optional. */
typedef struct {
    lac_status (*prepare)(lac_stream *stream, const lac_job *job); /* may allocate and wait */
    lac_status (*run)(lac_stream *stream, const lac_job *job);
    lac_status (*check_replayable)(const lac_job *job);
    bool (*is_ready)(const lac_job *job);
    void (*drop)(const lac_job *job, lac_status reason);
} lac_job_kind;

struct lac_job {
    lac_object object;
    const lac_job_kind *kind;
    int64_t bytes; /* its least memory traffic */
};

/* A zeroed job of `size` bytes that starts with a lac_job, or NULL with the message set. */
void *lac_job_create(lac_context *context, const lac_job_kind *kind, size_t size,
                     void (*destroy)(void *job));

/* Records the job in the graph being captured, holds it, or runs it. It takes over the caller's
 * reference; NULL is a job that could not be allocated. */
lac_status lac_job_submit(lac_stream *stream, lac_job *job);

/* Whether work submitted now would run at once. If so, a job on the stack will do. */
static inline bool lac_runs_at_once(const lac_stream *stream)
{
    return !stream->held && !stream->failure && !lac_context_of(stream)->recording;
}

lac_status lac_job_run(lac_stream *stream, const lac_job *job);

/* Starts all held work that no longer waits for an unfinished event. */
void lac_start_held_jobs(lac_context *context);

/* Fails if the stream is dropping its work. */
lac_status lac_check_unfailed(const lac_stream *stream);

#endif
