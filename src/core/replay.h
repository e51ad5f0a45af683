/* Work that is queued again and again, as one native graph where the device has them.
 *
 *     lac_replay replay = {0};
 *     while (...)
 *         LAC_TRY(lac_replay_run(stream, &replay, ten_iterations, solver));
 *     lac_replay_free(stream, &replay); */
#ifndef LAC_CORE_REPLAY_H
#define LAC_CORE_REPLAY_H

#include "core/context.h"

/* Queues the same launches with the same arguments on every call, on `stream` alone, and has no
 * effect on the host: it may be called once for many runs, or twice for one. */
typedef lac_status lac_work(lac_stream *stream, void *data);

typedef struct {
    void *native;
    uint64_t generation;  /* of the context, at the capture */
    const void *partials; /* of the stream, at the capture */
    bool direct;          /* call the work each time; set it for work that breaks the rule above */
} lac_replay;

/* Queues the work once. It is called directly on a device without graphs, inside another capture,
 * under a profile, and from the time that it turns out to allocate, wait or update a plan. */
lac_status lac_replay_run(lac_stream *stream, lac_replay *replay, lac_work *work, void *data);

/* Only captures, if that is due. Afterwards `native` says whether runs will use a graph. */
void lac_replay_prepare(lac_stream *stream, lac_replay *replay, lac_work *work, void *data);

/* Runs that are under way still finish. The next run, if any, captures anew. */
void lac_replay_free(lac_stream *stream, lac_replay *replay);

/* A driver's native graphs. */
typedef struct lac_graph_driver {
    /* Starts to capture a private stream, which then stands in for a stream's `native`. */
    lac_status (*begin)(lac_context *context, void **native_stream);
    /* Ends the capture, and instantiates it unless `graph` is NULL. */
    lac_status (*end)(lac_context *context, void **graph);
    lac_status (*launch)(lac_stream *stream, void *graph);
    void (*destroy)(lac_context *context, void *graph);

    /* During a capture: the node of the latest launch, and the nodes that the next one follows. */
    lac_status (*latest)(lac_stream *stream, void **node);
    lac_status (*follow)(lac_stream *stream, void **nodes, int count);
} lac_graph_driver;

#endif
