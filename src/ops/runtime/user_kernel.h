/* The caller's programs and kernels from the inside. */
#ifndef LAC_OPS_RUNTIME_USER_KERNEL_H
#define LAC_OPS_RUNTIME_USER_KERNEL_H

#include "core/job.h"
#include "core/program.h"

typedef struct lac_constant {
    struct lac_constant *next;
    lac_arg value;
    char name[];
} lac_constant;

struct lac_program {
    lac_object object;
    char *source; /* NULL for a binary */
    lac_constant *constants;
    lac_build_state state;
    lac_module module;
};

struct lac_kernel {
    lac_object object;
    lac_program *program;    /* NULL on the CPU */
    lac_host_function *host; /* NULL elsewhere */
    lac_function function;
    int best_group;     /* without shared memory */
    lac_stream *stream; /* retained; NULL for the context's */
};

/* Fails unless a group has room for that much more memory. */
lac_status lac_check_shared_bytes(const lac_kernel *kernel, size_t shared_bytes);

/* A launch as a job. */
typedef struct {
    lac_job job;
    lac_kernel_params params;
    lac_invocation invocation;
} lac_kernel_job;

/* Checks the launch, which must be of `context`. */
lac_status lac_kernel_job_create(lac_context *context, const lac_kernel_params *params,
                                 lac_kernel_job **result);

/* The job as a launch, or NULL if it is something else. */
const lac_kernel_job *lac_as_kernel_job(const lac_job *job);

static inline bool lac_launches_nothing(const lac_kernel_job *job)
{
    return job->params.items[0] == 0;
}

#endif
