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

/* One finished call. Calls made inside it are reported before it. */
typedef struct {
    const char *name;   /* such as "lac_spmv_execute"; the string is never freed */
    const char *device; /* such as "cuda:0" */
    lac_status status;
    int depth;     /* the number of calls around it */
    bool kernel;   /* a built-in kernel, not a call; reported by profiles only */
    int64_t bytes; /* the least memory traffic of its operations and transfers; 0 if unknown */
    double seconds;
} lac_trace_record;

/* `report` sees each call on the context, and must not call the library. A call's time is the
 * host's. With `profile`, each call and kernel waits for the device, so its time is the work's. */
typedef struct {
    void (*report)(void *user, const lac_trace_record *record);
    void *user;
    bool profile;
} lac_trace;

/* Zero in any field is the default. */
typedef struct {
    int threads; /* host threads; by default OpenMP's count, so OMP_NUM_THREADS holds */
    lac_allocator allocator;
    lac_trace trace; /* by default none; LACUNA_TRACE=1 also logs each call to standard error */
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
