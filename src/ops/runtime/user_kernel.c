/* The caller's kernels: making them, and what can be asked of them. */
#include "ops/runtime/user_kernel.h"

#include "core/call.h"
#include "core/stream.h"

lac_arg lac_arg_i32(int32_t value)
{
    return (lac_arg){LAC_ARG_I32, {.i32 = value}};
}

lac_arg lac_arg_i64(int64_t value)
{
    return (lac_arg){LAC_ARG_I64, {.i64 = value}};
}

lac_arg lac_arg_f32(float value)
{
    return (lac_arg){LAC_ARG_F32, {.f32 = value}};
}

lac_arg lac_arg_f64(double value)
{
    return (lac_arg){LAC_ARG_F64, {.f64 = value}};
}

lac_arg lac_arg_input(const lac_dense *dense)
{
    return (lac_arg){LAC_ARG_INPUT, {.dense = dense}};
}

lac_arg lac_arg_output(lac_dense *dense)
{
    return (lac_arg){LAC_ARG_OUTPUT, {.dense = dense}};
}

lac_arg lac_arg_address(const void *address)
{
    return (lac_arg){LAC_ARG_ADDRESS, {.address = address}};
}

static void destroy(void *handle)
{
    const lac_kernel *kernel = handle;
    if (kernel->function.native && lac_programs_of(kernel)->forget)
        lac_programs_of(kernel)->forget(kernel->function.native);
    lac_release(kernel->stream);
    lac_release(kernel->program);
}

static lac_status occupancy(const lac_kernel *kernel, size_t shared_bytes, int *group_size,
                            int *least_groups)
{
    const lac_function *function = &kernel->function;
    if (kernel->host) {
        *group_size = *least_groups = 1;
        return LAC_OK;
    }
    LAC_TRY(lac_check_shared_bytes(kernel, shared_bytes));
    return lac_programs_of(kernel)->occupancy(lac_context_of(kernel), function, shared_bytes,
                                              group_size, least_groups);
}

lac_status lac_check_shared_bytes(const lac_kernel *kernel, size_t shared_bytes)
{
    int64_t room = kernel->function.most_local_bytes - kernel->function.info.local_bytes;
    if (shared_bytes <= (size_t)lac_max(0, room))
        return LAC_OK;
    return lac_fail(LAC_ERROR_ARGUMENT,
                    "the launch asks for %zu bytes of shared memory, but %" PRId64 " are left",
                    shared_bytes, room);
}

static lac_status create(lac_program *program, const char *name, lac_kernel **result)
{
    LAC_REQUIRE(name);
    lac_context *context = lac_context_of(program);
    if (program->state != LAC_BUILT)
        LAC_TRY(lac_program_build(program, NULL));
    lac_kernel *kernel = lac_object_create(context, sizeof *kernel, destroy);
    if (!kernel)
        return LAC_ERROR_MEMORY;
    kernel->program = lac_retain(program);
    int least_groups = 0;
    lac_status status =
        lac_programs_of(program)->find(context, program->module.native, name, &kernel->function);
    if (!status)
        status = occupancy(kernel, 0, &kernel->best_group, &least_groups);
    if (status)
        lac_release(kernel);
    else
        *result = kernel;
    return status;
}

lac_status lac_kernel_create(lac_program *program, const char *name, lac_kernel **kernel)
{
    LAC_REQUIRE(kernel);
    *kernel = NULL;
    return LAC_CALL(program, create(program, name, kernel));
}

static lac_status from_function(lac_context *context, lac_host_function *function,
                                lac_kernel **kernel)
{
    LAC_REQUIRE(function);
    if (!lac_on_cpu(context))
        return lac_fail(LAC_ERROR_UNAVAILABLE, "%s runs no C functions; build a program for it",
                        context->name);
    *kernel = lac_object_create(context, sizeof **kernel, destroy);
    if (!*kernel)
        return LAC_ERROR_MEMORY;
    (*kernel)->host = function;
    (*kernel)->function.info = (lac_kernel_info){.largest_group = 1, .preferred_multiple = 1};
    return LAC_OK;
}

lac_status lac_kernel_from_function(lac_context *context, lac_host_function *function,
                                    lac_kernel **kernel)
{
    LAC_REQUIRE(kernel);
    *kernel = NULL;
    return LAC_CAPTURABLE_CALL(context, from_function(context, function, kernel));
}

lac_status lac_kernel_set_stream(lac_kernel *kernel, lac_stream *stream)
{
    return LAC_CAPTURABLE_CALL(kernel,
                               lac_stream_bind(lac_context_of(kernel), &kernel->stream, stream));
}

lac_status lac_kernel_describe(const lac_kernel *kernel, lac_kernel_info *info)
{
    LAC_REQUIRE(kernel);
    LAC_REQUIRE(info);
    *info = kernel->function.info;
    return LAC_OK;
}

lac_status lac_kernel_occupancy(const lac_kernel *kernel, size_t shared_bytes, int *group_size,
                                int *least_groups)
{
    LAC_REQUIRE(group_size);
    LAC_REQUIRE(least_groups);
    return LAC_CAPTURABLE_CALL(kernel, occupancy(kernel, shared_bytes, group_size, least_groups));
}

void lac_kernel_free(lac_kernel *kernel)
{
    lac_release(kernel);
}
