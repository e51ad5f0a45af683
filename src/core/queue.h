/* What a device that runs apart from the host adds to its driver. */
#ifndef LAC_CORE_QUEUE_H
#define LAC_CORE_QUEUE_H

#include "core/context.h"

/* Pinned host memory, and the driver's handle for it. */
typedef struct {
    void *memory, *native;
} lac_pin;

typedef struct lac_queue_driver {
    /* Makes the stream's `native`, or checks and keeps an adopted one. Closing does not wait. */
    lac_status (*open)(lac_stream *stream);
    void (*close)(lac_stream *stream);

    /* Native events. `follow` puts the stream's later work after one. */
    lac_status (*record)(lac_stream *stream, void **event);
    lac_status (*follow)(lac_stream *stream, void *event);
    lac_status (*wait)(void *event);
    lac_status (*query)(void *event, bool *done);
    lac_status (*elapsed)(void *start, void *end, double *seconds);
    void (*forget)(void *event);

    lac_status (*pin)(lac_stream *stream, size_t bytes, lac_pin *pin);
    void (*unpin)(lac_stream *stream, const lac_pin *pin);

    /* Whether the device's kernels can use the address. */
    bool (*reaches)(const lac_context *context, const void *address);

    /* Whether a transfer with this host array is faster through pinned memory. */
    bool (*wants_staging)(const lac_context *context, const void *host);

    /* A copy that is not waited for. */
    lac_status (*start_copy)(lac_stream *stream, void *to, const void *from, size_t bytes,
                             lac_direction direction);

    /* Optional: queues a copy from host memory to host memory. */
    lac_status (*start_host_copy)(lac_stream *stream, void *to, const void *from, size_t bytes);
} lac_queue_driver;

static inline const lac_queue_driver *lac_queues_of(const void *handle)
{
    return lac_context_of(handle)->driver->queues;
}

/* Fails if a caller's array, called `name` in the message, is out of the device's reach. */
static inline lac_status lac_check_address(const lac_context *context, const void *address,
                                           const char *name)
{
    if (!address || !lac_queues_of(context) || lac_queues_of(context)->reaches(context, address))
        return LAC_OK;
    return lac_fail(LAC_ERROR_ARGUMENT, "%s is not in the memory of %s; copy it there%s", name,
                    context->name,
                    context->driver->kind == LAC_ON_OPENCL ? ", or use lac_opencl_import" : "");
}

/* A driver's `copy`, built on its queues. Large pageable arrays go through pinned staging. */
lac_status lac_queue_copy(lac_stream *stream, void *to, const void *from, size_t bytes,
                          lac_direction direction);

/* An upload or download on any device, which is not waited for. */
lac_status lac_start_transfer(lac_stream *stream, void *to, const void *from, size_t bytes,
                              lac_direction direction);

/* Frees the context's pinned staging, once its streams are idle. */
void lac_staging_free(lac_context *context);

/* memcpy on as many of the context's threads as pay off. */
void lac_host_copy(const lac_context *context, void *to, const void *from, size_t bytes);

#endif
