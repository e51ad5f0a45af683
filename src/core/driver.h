/* The device interface: where memory lives and how kernels start, but no linear algebra.
 *
 * Device memory is named by address on every driver, so host code offsets it with ordinary
 * arithmetic. Only a CPU address may be dereferenced: an OpenCL one encodes a buffer and an
 * offset. */
#ifndef LAC_CORE_DRIVER_H
#define LAC_CORE_DRIVER_H

#include "lacuna/types.h"

typedef enum {
    LAC_ON_CPU = 1,
    LAC_ON_CUDA = 2,
    LAC_ON_OPENCL = 4,
    LAC_ON_GPU = LAC_ON_CUDA | LAC_ON_OPENCL,
    LAC_ON_ANY = LAC_ON_CPU | LAC_ON_GPU,
} lac_device_kind;

typedef enum { LAC_TO_DEVICE, LAC_TO_HOST, LAC_WITHIN_DEVICE } lac_direction;

/* The ordinal that asks a driver for its first real GPU. */
enum { LAC_ANY_GPU = -1 };

struct lac_device_info;
struct lac_launch;
struct lac_method;

typedef struct lac_driver {
    const char *name;
    lac_device_kind kind;
    const char *absent;                      /* why this build lacks the driver; else NULL */
    const struct lac_method *const *methods; /* those of src/gpu, NULL-terminated; or NULL */

    lac_status (*count)(int *devices);
    lac_status (*describe)(int ordinal, struct lac_device_info *info);

    /* Sets the context's `device`, `ordinal`, `units` and `has_fp64`, and its own stream's
     * `native` unless that is adopted. `close` follows every `open`, also a failed one. */
    lac_status (*open)(lac_context *context, int ordinal);
    void (*close)(lac_context *context);

    /* Optional: makes the device the thread's current one, and restores the one before. */
    int (*enter)(const lac_context *context);
    void (*leave)(const lac_context *context, int previous);

    /* In stream order. Sizes are never zero. A copy is done with host memory when it returns. */
    lac_status (*allocate)(lac_stream *stream, size_t bytes, void **block);
    void (*release)(lac_stream *stream, void *block);
    lac_status (*copy)(lac_stream *stream, void *to, const void *from, size_t bytes,
                       lac_direction direction);
    lac_status (*fill)(lac_stream *stream, void *to, unsigned char byte, size_t bytes);
    lac_status (*launch)(lac_stream *stream, const struct lac_launch *launch);
    lac_status (*wait)(lac_stream *stream);

    /* Bytes that could still be allocated. */
    int64_t (*available)(const lac_context *context);

    /* Optional: whether the stream is being captured into a native graph. */
    bool (*captured)(const lac_stream *stream);

    /* NULL where the device has no such thing. */
    const struct lac_queue_driver *queues;     /* core/queue.h */
    const struct lac_graph_driver *graphs;     /* core/replay.h */
    const struct lac_program_driver *programs; /* core/program.h */
} lac_driver;

extern const lac_driver lac_cpu_driver;

/* Defined in src/gpu. NULL-terminated, in the order in which `auto` tries them. */
extern const lac_driver *const lac_gpu_drivers[];

#endif
