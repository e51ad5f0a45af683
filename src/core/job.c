#include "core/job.h"

#include "core/call.h"
#include "core/graph.h"
#include "core/lock.h"
#include "core/memory.h"
#include "core/stream.h"

/* Each retains its job and its stream. */
struct lac_held {
    lac_job *job;
    struct lac_held *next;
};

void *lac_job_create(lac_context *context, const lac_job_kind *kind, size_t size,
                     void (*destroy)(void *job))
{
    lac_job *job = lac_object_create(context, size, destroy);
    if (job)
        job->kind = kind;
    return job;
}

lac_status lac_check_unfailed(const lac_stream *stream)
{
    if (!stream->failure)
        return LAC_OK;
    return lac_fail(stream->failure,
                    "the stream dropped work after an event or held work failed (%s); it takes "
                    "work again after a wait",
                    lac_status_name(stream->failure));
}

lac_status lac_job_run(lac_stream *stream, const lac_job *job)
{
    const lac_stream *capturing = lac_context_of(stream)->capturing;
    if (capturing && (stream != capturing || job->kind->prepare))
        return lac_check_uncaptured(stream, "a planned operation or work on another stream");
    LAC_TRY(lac_stream_catch_up(stream));
    if (job->kind->prepare && !lac_captured_by_caller(stream))
        LAC_TRY(job->kind->prepare(stream, job));
    lac_count_bytes(job->bytes);
    return job->kind->run(stream, job);
}

static bool is_ready(const lac_job *job)
{
    return !job->kind->is_ready || job->kind->is_ready(job);
}

static void append(lac_stream *stream, struct lac_held *first, struct lac_held *last)
{
    *(stream->held ? &stream->held_end->next : &stream->held) = first;
    stream->held_end = last;
}

static lac_status hold(lac_stream *stream, lac_job *job)
{
    struct lac_held *held = lac_host_alloc(lac_context_of(stream), 1, sizeof *held);
    if (!held)
        return LAC_ERROR_MEMORY;
    *held = (struct lac_held){lac_retain(job), NULL};
    lac_retain(stream);
    append(stream, held, held);
    return LAC_OK;
}

static lac_status submit(lac_stream *stream, lac_job *job)
{
    lac_graph *recording = lac_context_of(stream)->recording;
    if (recording)
        return lac_graph_chain(recording, job);
    LAC_TRY(lac_check_unfailed(stream));
    return stream->held || !is_ready(job) ? hold(stream, job) : lac_job_run(stream, job);
}

lac_status lac_job_submit(lac_stream *stream, lac_job *job)
{
    lac_status status = job ? submit(stream, job) : LAC_ERROR_MEMORY;
    lac_release(job);
    return status;
}

static bool start_next(lac_stream *stream)
{
    struct lac_held *held = stream->held, *last = stream->held_end;
    if (!held || (!stream->failure && !is_ready(held->job)))
        return false;
    stream->held = NULL; /* the calls of a new analysis must not queue behind the later jobs */
    if (!stream->failure)
        stream->failure = lac_job_run(stream, held->job);
    if (held->next)
        append(stream, held->next, last);
    if (stream->failure && held->job->kind->drop)
        held->job->kind->drop(held->job, stream->failure);
    lac_release(held->job);
    lac_host_free(lac_context_of(stream), held);
    lac_release(stream);
    return true;
}

void lac_start_held_jobs(lac_context *context)
{
    /* A job may record an event that frees another stream. */
    for (bool moved = true; moved;) {
        moved = false;
        for (lac_stream *stream = &context->own_stream; stream; stream = stream->next)
            while (start_next(stream))
                moved = true;
    }
    lac_announce_change(context);
}
