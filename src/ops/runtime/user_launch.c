/* Checking and launching the caller's kernels. */
#include "core/call.h"
#include "core/stream.h"
#include "formats/dense.h"
#include "ops/runtime/user_kernel.h"

static bool is_dense(lac_arg arg)
{
    return arg.kind == LAC_ARG_INPUT || arg.kind == LAC_ARG_OUTPUT;
}

static lac_status take_args(const lac_kernel_params *params, lac_invocation *invocation)
{
    const lac_context *context = lac_context_of(params->kernel);
    for (int i = 0; i < LAC_MOST_ARGS && params->args[i].kind; i++) {
        lac_arg arg = params->args[i];
        size_t extent = 0;
        if ((unsigned)arg.kind > LAC_ARG_ADDRESS)
            return lac_fail(LAC_ERROR_ARGUMENT, "argument %d is of no known kind", i + 1);
        if (is_dense(arg)) {
            const lac_dense *dense = arg.value.dense;
            if (lac_check_context(context, dense, "it"))
                return lac_fail(LAC_ERROR_ARGUMENT, "argument %d: %s", i + 1, lac_last_error());
            extent = (size_t)lac_dense_span(dense) * lac_value_size(dense->desc.type);
            arg.value.address = dense->values;
        }
        invocation->args[i].arg = arg;
        invocation->args[invocation->count++].extent = extent;
    }
    return LAC_OK;
}

static lac_status match_parameters(const lac_kernel *kernel, const lac_invocation *invocation)
{
    const lac_function *function = &kernel->function;
    bool shared = lac_programs_of(kernel)->shared_is_a_parameter && invocation->shared_bytes;
    if (invocation->count + shared != function->parameter_count)
        return lac_fail(LAC_ERROR_ARGUMENT, "the kernel takes %d arguments, but got %d%s",
                        function->parameter_count, invocation->count,
                        shared ? " and shared memory" : "");
    for (int i = 0; i < invocation->count; i++) {
        lac_arg arg = invocation->args[i].arg;
        lac_parameter_kind kind = function->parameters[i].kind;
        size_t size = function->parameters[i].size;
        if (kind && (kind == LAC_ARRAY_PARAMETER) != lac_arg_is_array(arg))
            return lac_fail(LAC_ERROR_ARGUMENT, "argument %d must be %s", i + 1,
                            kind == LAC_ARRAY_PARAMETER ? "an array" : "a number");
        if (size && size != lac_arg_size(arg))
            return lac_fail(LAC_ERROR_ARGUMENT, "argument %d has %zu bytes, but must have %zu",
                            i + 1, lac_arg_size(arg), size);
    }
    return LAC_OK;
}

static lac_status choose_group(const lac_kernel_params *params, size_t group[3])
{
    const lac_kernel *kernel = params->kernel;
    const lac_kernel_info *info = &kernel->function.info;
    const int *required = info->required_group, *wanted = params->group;
    int best[3] = {kernel->best_group}, least_groups = 0;
    if (!wanted[0] && !wanted[1] && !wanted[2]) {
        if (params->shared_bytes)
            LAC_TRY(lac_kernel_occupancy(kernel, params->shared_bytes, best, &least_groups));
        wanted = required[0] ? required : best;
    }
    double threads = 1;
    for (int d = 0; d < 3; d++) {
        int size = wanted[d] ? wanted[d] : 1;
        if (required[0] && size != required[d])
            return lac_fail(LAC_ERROR_ARGUMENT, "the kernel requires groups of %d×%d×%d",
                            required[0], required[1], required[2]);
        threads *= size;
        if (size < 0 || threads > info->largest_group)
            return lac_fail(LAC_ERROR_ARGUMENT, "the kernel's groups hold from 1 to %d threads",
                            info->largest_group);
        group[d] = (size_t)size;
    }
    return LAC_OK;
}

static int64_t items_along(const lac_kernel_params *params, int d)
{
    return d > 0 && params->items[d] == 0 ? 1 : params->items[d];
}

static lac_status resolve(const lac_kernel_params *params, lac_invocation *invocation)
{
    const lac_kernel *kernel = params->kernel;
    *invocation =
        (lac_invocation){.function = kernel->function.native, .shared_bytes = params->shared_bytes};
    if (params->items[0] < 0 || params->items[1] < 0 || params->items[2] < 0)
        return lac_fail(LAC_ERROR_ARGUMENT, "the number of items is negative");
    LAC_TRY(take_args(params, invocation));
    if (kernel->host)
        return LAC_OK;
    LAC_TRY(lac_check_shared_bytes(kernel, params->shared_bytes));
    LAC_TRY(match_parameters(kernel, invocation));
    LAC_TRY(choose_group(params, invocation->group));
    for (int d = 0; d < 3; d++) {
        size_t groups = (size_t)lac_ceil_div(items_along(params, d), (int64_t)invocation->group[d]);
        if (groups > lac_programs_of(kernel)->most_groups[d])
            return lac_fail(LAC_ERROR_OVERFLOW, "%zu groups are too many for a launch", groups);
        invocation->groups[d] = groups;
    }
    return LAC_OK;
}

static void call_function(const lac_kernel_params *params, lac_invocation *invocation)
{
    void *args[LAC_MOST_ARGS] = {0};
    for (int i = 0; i < invocation->count; i++) {
        lac_arg *arg = &invocation->args[i].arg;
        args[i] = lac_arg_is_array(*arg) ? (void *)arg->value.address : &arg->value;
    }
    params->kernel->host(
        args, (int64_t[]){items_along(params, 0), items_along(params, 1), items_along(params, 2)});
}

static lac_status run(lac_stream *stream, const lac_job *job)
{
    const lac_kernel_job *launch = (const lac_kernel_job *)job;
    if (lac_launches_nothing(launch))
        return LAC_OK;
    lac_invocation invocation = launch->invocation;
    for (int i = 0; i < invocation.count; i++) /* a wrapped object may have been rebound */
        if (is_dense(launch->params.args[i]))
            invocation.args[i].arg.value.address = launch->params.args[i].value.dense->values;
    if (!launch->params.kernel->host)
        return lac_programs_of(stream)->launch(stream, &invocation);
    call_function(&launch->params, &invocation);
    return LAC_OK;
}

static const lac_job_kind launch_kind = {.run = run};

const lac_kernel_job *lac_as_kernel_job(const lac_job *job)
{
    return job->kind == &launch_kind ? (const lac_kernel_job *)job : NULL;
}

static void destroy(void *handle)
{
    const lac_kernel_job *job = handle;
    for (int i = 0; i < job->invocation.count; i++)
        if (is_dense(job->params.args[i]))
            lac_release(job->params.args[i].value.dense);
    lac_release(job->params.kernel);
}

static lac_status describe_launch(const lac_kernel_params *params, lac_kernel_job *job)
{
    job->job = (lac_job){.kind = &launch_kind};
    job->params = *params;
    LAC_TRY(resolve(params, &job->invocation));
    for (int i = 0; i < job->invocation.count; i++)
        job->job.bytes += (int64_t)job->invocation.args[i].extent;
    return LAC_OK;
}

lac_status lac_kernel_job_create(lac_context *context, const lac_kernel_params *params,
                                 lac_kernel_job **result)
{
    lac_kernel_job launch;
    LAC_REQUIRE(params);
    LAC_TRY(lac_check_context(context, params->kernel, "the kernel"));
    LAC_TRY(describe_launch(params, &launch));
    lac_kernel_job *job = *result = lac_job_create(context, &launch_kind, sizeof *job, destroy);
    if (!job)
        return LAC_ERROR_MEMORY;
    job->job.bytes = launch.job.bytes;
    job->params = launch.params;
    job->invocation = launch.invocation;
    lac_retain(params->kernel);
    for (int i = 0; i < job->invocation.count; i++)
        if (is_dense(params->args[i]))
            lac_retain(params->args[i].value.dense);
    return LAC_OK;
}

static lac_status submit(lac_stream *stream, const lac_kernel_params *params)
{
    const lac_kernel *kernel = params->kernel;
    LAC_TRY(lac_stream_choose(kernel->stream ? kernel->stream : lac_stream_of(kernel), &stream));
    if (lac_runs_at_once(stream)) {
        lac_kernel_job launch;
        LAC_TRY(describe_launch(params, &launch));
        return lac_job_run(stream, &launch.job);
    }
    lac_kernel_job *job = NULL;
    LAC_TRY(lac_kernel_job_create(lac_context_of(kernel), params, &job));
    return lac_job_submit(stream, &job->job);
}

lac_status lac_kernel_launch(lac_stream *stream, const lac_kernel_params *params)
{
    LAC_REQUIRE(params);
    return LAC_CAPTURABLE_CALL(params->kernel, submit(stream, params));
}

lac_status lac_kernel_apply(void *params, const lac_dense *x, lac_dense *y)
{
    LAC_REQUIRE(params);
    LAC_REQUIRE(x);
    lac_kernel_params all = *(const lac_kernel_params *)params;
    for (int i = LAC_MOST_ARGS - 1; i >= 2; i--)
        all.args[i] = all.args[i - 2];
    all.args[0] = lac_arg_input(x);
    all.args[1] = lac_arg_output(y);
    return lac_kernel_launch(lac_stream_of(x), &all);
}
