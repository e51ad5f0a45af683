#include "core/replay.h"

static bool can_launch_graph(const lac_stream *stream)
{
    const lac_context *context = lac_context_of(stream);
    return context->driver->graphs && !context->capturing && !context->trace.profile &&
           !lac_captured_by_caller(stream);
}

/* The graph, or NULL. The stream itself is never captured, so no failure can harm it. */
static void *capture(lac_stream *stream, lac_work *work, void *data)
{
    lac_context *context = lac_context_of(stream);
    const lac_graph_driver *graphs = context->driver->graphs;
    void *native = stream->native, *stand_in = NULL, *graph = NULL;
    if (graphs->begin(context, &stand_in))
        return NULL;
    stream->native = stand_in;
    context->capturing = stream;
    context->spoiled = false;
    bool whole = work(stream, data) == LAC_OK && !context->spoiled;
    context->capturing = NULL;
    stream->native = native;
    return graphs->end(context, whole ? &graph : NULL) ? NULL : graph;
}

void lac_replay_prepare(lac_stream *stream, lac_replay *replay, lac_work *work, void *data)
{
    const lac_context *context = lac_context_of(stream);
    if (replay->generation != context->generation || replay->partials != stream->partials)
        lac_replay_free(stream, replay);
    if (replay->native || replay->direct || !can_launch_graph(stream))
        return;
    replay->native = capture(stream, work, data);
    replay->direct = !replay->native;
    replay->generation = context->generation;
    replay->partials = stream->partials;
}

lac_status lac_replay_run(lac_stream *stream, lac_replay *replay, lac_work *work, void *data)
{
    lac_replay_prepare(stream, replay, work, data);
    if (!replay->native || !can_launch_graph(stream))
        return work(stream, data);
    return lac_context_of(stream)->driver->graphs->launch(stream, replay->native);
}

void lac_replay_free(lac_stream *stream, lac_replay *replay)
{
    lac_context *context = lac_context_of(stream);
    if (replay->native)
        context->driver->graphs->destroy(context, replay->native);
    replay->native = NULL;
}
