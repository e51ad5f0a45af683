/* A context is a device, a stream on it, and the objects made there.
 *
 * The operands of a call share one context. A context and its objects serve one thread at a time;
 * separate contexts may be used from separate threads at once. */
#ifndef LACUNA_CONTEXT_H
#define LACUNA_CONTEXT_H

#include "lacuna/types.h"

LAC_BEGIN_DECLS

typedef enum { LAC_HOST_MEMORY, LAC_DEVICE_MEMORY } lac_memory;

/* The source of a context's memory. `allocate` returns memory aligned to 64 bytes, or NULL when
 * there is none. A CPU context asks for host memory only. Device memory is a device pointer on
 * CUDA and a cl_mem on OpenCL. Calls may come from several threads at once. */
typedef struct {
    void *(*allocate)(void *user, lac_memory memory, size_t bytes);
    void (*release)(void *user, lac_memory memory, void *block);
    void *user;
} lac_allocator;

/* Zero in any field is the default. */
typedef struct {
    int threads; /* host threads; by default OpenMP's count, so OMP_NUM_THREADS holds */
    lac_allocator allocator;
} lac_context_options;

/* `device` is "cpu", "cuda[:N]", "opencl[:N]", or "auto" (also NULL): the first GPU that works,
 * else the CPU. A named device never falls back: its absence is LAC_ERROR_UNAVAILABLE. */
LAC_API lac_status lac_context_create(const char *device, lac_context **context);
LAC_API lac_status lac_context_create_with(const char *device, const lac_context_options *options,
                                           lac_context **context);
LAC_API void lac_context_free(lac_context *context);

/* The device in use: "cpu", "cuda:0", "opencl:1". */
LAC_API const char *lac_context_device(const lac_context *context);

/* Returns once the work queued on the context's stream is done. */
LAC_API lac_status lac_context_wait(lac_context *context);

LAC_END_DECLS
#endif
