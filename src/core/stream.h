/* Streams from the inside.
 *
 * A stream's struct lasts as long as its context, so a pointer to one never dangles. Once closed,
 * it stands for the context's own stream until it is opened anew. */
#ifndef LAC_CORE_STREAM_H
#define LAC_CORE_STREAM_H

#include "core/context.h"
#include "lacuna/stream.h"

/* A context whose own stream is `native`, unless that is NULL. `options` may be NULL. */
lac_status lac_context_open(const lac_driver *driver, int ordinal, void *native,
                            const lac_context_options *options, lac_context **result);

/* A new stream. If `adopted`, it is the caller's `native`. */
lac_status lac_stream_open(lac_context *context, bool adopted, void *native, lac_stream **result);

/* Waits for all streams but the context's own, and frees them and the garbage. */
void lac_streams_close(lac_context *context);

/* Checks a stream that the caller passed, or with NULL takes `otherwise`. */
lac_status lac_stream_choose(lac_stream *otherwise, lac_stream **stream);

/* Retains `stream` (or NULL) in `*bound`, after the work on the stream that was in effect. */
lac_status lac_stream_bind(lac_context *context, lac_stream **bound, lac_stream *stream);

/* Refuses `what`, which allocates or waits, during any capture of the stream. */
lac_status lac_check_uncaptured(lac_stream *stream, const char *what);

/* The same; then waits until no work is held, and reports any that was dropped. */
lac_status lac_stream_settle(lac_stream *stream, const char *what);

/* Puts the stream's later work after what `earlier` has on the device now. */
lac_status lac_stream_follow(lac_stream *stream, lac_stream *earlier);

/* Makes the stream follow the allocations, and so the set-up, made on the context's stream. */
lac_status lac_stream_catch_up(lac_stream *stream);

/* Waits for every stream that is not being captured. */
void lac_wait_for_streams(lac_context *context);

/* Calls `dispose` with a stream that follows all the context's work so far. During a native
 * capture, where that would become part of the graph, it is put off. */
typedef void lac_disposer(lac_stream *stream, void *thing);
void lac_dispose(lac_context *context, lac_disposer *dispose, void *thing);

/* Disposes of all that was put off. */
void lac_empty_garbage(lac_context *context);

#endif
