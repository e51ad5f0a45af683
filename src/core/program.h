/* What a driver does for the caller's own kernels. */
#ifndef LAC_CORE_PROGRAM_H
#define LAC_CORE_PROGRAM_H

#include "core/context.h"
#include "lacuna/kernel.h"

/* A program as its driver sees it. The arrays come from lac_host_alloc. */
typedef struct {
    void *native;
    char *log;    /* of the latest build; or NULL */
    char *binary; /* followed by a zero byte; or NULL */
    size_t binary_size;
} lac_module;

typedef enum { LAC_ANY_PARAMETER, LAC_NUMBER_PARAMETER, LAC_ARRAY_PARAMETER } lac_parameter_kind;

/* A kernel as its driver sees it. What the driver cannot tell of a parameter is zero. */
typedef struct {
    void *native;
    lac_kernel_info info;
    int64_t most_local_bytes; /* that a group can have in all */
    int parameter_count;
    struct {
        lac_parameter_kind kind;
        size_t size;
    } parameters[LAC_MOST_ARGS + 1];
} lac_function;

/* A checked launch. An array's address is in `arg.value.address`, whatever its kind. */
typedef struct {
    void *function;
    size_t groups[3], group[3], shared_bytes;
    int count;
    struct {
        lac_arg arg;
        size_t extent; /* in bytes, of an input or output */
    } args[LAC_MOST_ARGS];
} lac_invocation;

static inline bool lac_arg_is_array(lac_arg arg)
{
    return arg.kind >= LAC_ARG_INPUT;
}

static inline size_t lac_arg_size(lac_arg arg)
{
    return arg.kind == LAC_ARG_I32 || arg.kind == LAC_ARG_F32 ? 4 : 8;
}

typedef struct lac_program_driver {
    const char *preamble;       /* defines the macros of lacuna/kernel.h */
    bool shared_is_a_parameter; /* a launch's shared memory is the last one */
    size_t most_groups[3];

    /* Builds `source`, or with NULL the module's binary. A failure leaves `native` NULL. */
    lac_status (*build)(lac_context *context, const char *source, const char *options,
                        lac_module *module);
    /* Optional: sets a constant in a built binary. */
    lac_status (*set_constant)(lac_context *context, void *module, const char *name, lac_arg value);
    /* Optional: sets the binary, where `build` does not. */
    lac_status (*fetch_binary)(lac_context *context, lac_module *module);
    void (*unload)(lac_stream *stream, void *module); /* a lac_disposer */

    lac_status (*find)(lac_context *context, void *module, const char *name,
                       lac_function *function);
    void (*forget)(void *function); /* optional */
    lac_status (*occupancy)(lac_context *context, const lac_function *function, size_t shared_bytes,
                            int *group_size, int *least_groups);
    lac_status (*launch)(lac_stream *stream, const lac_invocation *invocation);

    /* With native graphs: replaces the launch at a node, for the graph's later runs. */
    lac_status (*update)(void *graph, void *node, const lac_invocation *invocation);
} lac_program_driver;

static inline const lac_program_driver *lac_programs_of(const void *handle)
{
    return lac_context_of(handle)->driver->programs;
}

/* `size` bytes and a zero after them, which hold a copy of `bytes` unless that is NULL. */
lac_status lac_text_create(const lac_context *context, const void *bytes, size_t size, char **text);

#endif
