/* Contexts and streams from the inside. */
#ifndef LAC_CORE_CONTEXT_H
#define LAC_CORE_CONTEXT_H

#include "core/driver.h"
#include "core/error.h"
#include "core/object.h"
#include "core/util.h"
#include "lacuna/context.h"

#include <pthread.h>

/* An ordered queue of work. Internal functions take the stream that they work on. */
struct lac_stream {
    lac_object object;
    void *native;   /* cudaStream_t or cl_command_queue */
    void *partials; /* device memory for the partial sums of a reduction */
    bool open, adopted;
    lac_stream *next;                 /* the context's list, which starts at its own stream */
    uint64_t setups_seen;             /* see lac_context.setups */
    struct lac_held *held, *held_end; /* work that waits for a user event (core/job.h) */
    lac_status failure;               /* of held work, until a wait reports it */
};

struct lac_context {
    lac_object object;
    const lac_driver *driver;
    void *device; /* the driver's own state */
    int ordinal;
    int units;   /* multiprocessors of a GPU */
    int threads; /* host threads */
    bool has_fp64;
    char name[24];
    lac_allocator allocator;
    lac_trace trace;
    bool logs; /* LACUNA_TRACE is set */
    lac_stream own_stream;
    lac_stream *stream; /* where calls go, unless a plan names another */
    /* Counts the times that arrays moved under a live handle (a new analysis, rebound pointers).
     * A native graph holds addresses, so it is rebuilt when this has changed. */
    uint64_t generation;

    /* Counts allocations on `stream`. Another stream catches up with them before its next work. */
    uint64_t setups;
    lac_stream *janitor;         /* frees memory once there are several streams; else NULL */
    struct lac_garbage *garbage; /* blocks that were freed during a native capture */
    struct lac_staging *staging; /* pinned memory for transfers, made on first use */
    struct lac_notice *notices;  /* events' callbacks that have yet to return */
    struct lac_graph *recording; /* the graph that the caller has us capture; else NULL */
    lac_stream *capturing;       /* the stream that a lac_replay is capturing; else NULL */
    bool spoiled;                /* that capture met something it cannot hold */

    /* Held by each call, because any thread may complete a user event and so start held work. */
    struct {
        pthread_mutex_t mutex;
        pthread_cond_t changed;
        _Atomic(const void *) owner;
        int depth;
    } lock;
};

static inline lac_context *lac_context_of(const void *handle)
{
    return ((const lac_object *)handle)->context;
}

/* The current stream of any handle's context. */
static inline lac_stream *lac_stream_of(const void *handle)
{
    return lac_context_of(handle)->stream;
}

static inline bool lac_on_cpu(const void *handle)
{
    return lac_context_of(handle)->driver->kind == LAC_ON_CPU;
}

static inline int lac_device_enter(const lac_context *context)
{
    return context->driver->enter ? context->driver->enter(context) : 0;
}

static inline void lac_device_leave(const lac_context *context, int previous)
{
    if (context->driver->leave)
        context->driver->leave(context, previous);
}

/* Whether the caller is capturing the stream into a graph whose replays we never see. */
static inline bool lac_captured_by_caller(const lac_stream *stream)
{
    const lac_context *context = lac_context_of(stream);
    return context->driver->captured && stream != context->capturing &&
           context->driver->captured(stream);
}

/* Fails if the device cannot compute in `type`. */
lac_status lac_check_precision(const lac_context *context, lac_value_type type);

/* A new CPU context with the threads and allocator of `context`, for work done on the host. */
lac_status lac_host_context(const lac_context *context, lac_context **host);

/* Host threads worth starting for `work` units, when each thread needs `grain` to pay off. */
int lac_threads_for(const lac_context *context, int64_t work, int64_t grain);

#endif
