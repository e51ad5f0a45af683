/* Freeing what queued work on any of a context's streams may still use. */
#include "core/memory.h"
#include "core/stream.h"

struct lac_garbage {
    lac_disposer *dispose;
    void *thing;
    struct lac_garbage *next;
};

static bool any_captured(const lac_context *context)
{
    if (context->capturing)
        return true;
    for (const lac_stream *stream = &context->own_stream; stream; stream = stream->next)
        if (stream->open && lac_captured_by_caller(stream))
            return true;
    return false;
}

/* Only the janitor waits for the others, so freeing never ties two of the caller's streams. */
static lac_stream *after_all_work(lac_context *context)
{
    if (!context->janitor)
        return &context->own_stream;
    for (lac_stream *stream = &context->own_stream; stream; stream = stream->next)
        if (stream->open && lac_stream_follow(context->janitor, stream))
            lac_wait(stream);
    return context->janitor;
}

void lac_empty_garbage(lac_context *context)
{
    while (context->garbage) {
        struct lac_garbage *garbage = context->garbage;
        context->garbage = garbage->next;
        garbage->dispose(after_all_work(context), garbage->thing);
        lac_host_free(context, garbage);
    }
}

void lac_dispose(lac_context *context, lac_disposer *dispose, void *thing)
{
    if (!any_captured(context)) {
        lac_empty_garbage(context);
        dispose(after_all_work(context), thing);
        return;
    }
    struct lac_garbage *garbage = lac_host_alloc(context, 1, sizeof *garbage);
    if (!garbage)
        return; /* a leak does less harm than a broken capture */
    *garbage = (struct lac_garbage){dispose, thing, context->garbage};
    context->garbage = garbage;
}
