/* Making a plan and choosing its method. */
#include "ops/plan.h"

#include "ops/methods.h"
#include "ops/operands.h"

#include <string.h>

static void drop_method(lac_stream *stream, lac_plan *plan)
{
    if (plan->method && plan->method->destroy)
        plan->method->destroy(stream, plan);
    plan->memory.stream = stream;
    lac_arena_free(&plan->memory);
    lac_host_free(lac_context_of(plan), plan->state);
    plan->method = NULL;
    plan->state = NULL;
    for (int i = 0; i < LAC_PLAN_MATRICES; i++)
        plan->inputs[i].viewed = false;
}

static void close_unused_views(lac_stream *stream, lac_plan *plan)
{
    for (int i = 0; i < LAC_PLAN_MATRICES; i++)
        if (!plan->inputs[i].viewed)
            lac_view_close(stream, &plan->inputs[i].view);
}

static lac_status try_method(lac_stream *stream, lac_plan *plan, const lac_method *method)
{
    plan->state = lac_host_alloc(lac_context_of(plan), 1, method->state_size);
    if (!plan->state)
        return LAC_ERROR_MEMORY;
    memset(plan->state, 0, method->state_size);
    plan->method = method;
    lac_status status = method->analyse(stream, plan);
    if (status)
        drop_method(stream, plan);
    return status;
}

lac_status lac_plan_analyse(lac_stream *stream, lac_plan *plan)
{
    drop_method(stream, plan);
    lac_status status = plan->named ? try_method(stream, plan, plan->named) : LAC_ERROR_UNAVAILABLE;
    for (int i = 0; plan->automatic && status == LAC_ERROR_UNAVAILABLE; i++) {
        const lac_method *method = lac_method_at(lac_context_of(plan), plan->problem.operation, i);
        if (!method)
            break;
        if (!method->named_only)
            status = try_method(stream, plan, method);
    }
    close_unused_views(stream, plan);
    return status;
}

lac_status lac_plan_view(lac_stream *stream, lac_plan *plan, int i, lac_op op, const lac_csr **csr)
{
    lac_view *view = &plan->inputs[i].view;
    if (!view->source || view->op != op) {
        lac_view_close(stream, view);
        LAC_TRY(lac_view_open(stream, plan->problem.matrices[i], op, view));
    }
    plan->inputs[i].viewed = true;
    *csr = &view->csr;
    return LAC_OK;
}

static void destroy(void *handle)
{
    lac_plan *plan = handle;
    drop_method(lac_plan_stream(plan), plan);
    close_unused_views(lac_plan_stream(plan), plan);
    lac_host_free(lac_context_of(plan), plan->problem.settings);
    for (int i = 0; i < LAC_PLAN_MATRICES && !plan->cached; i++)
        lac_release(plan->problem.matrices[i]);
    lac_release(plan->stream);
}

static lac_status check_matrix(const lac_problem *problem, int i)
{
    const lac_matrix *first = problem->matrices[0], *matrix = problem->matrices[i];
    const lac_operation *operation = problem->operation;
    LAC_TRY(lac_check_op(problem->ops[i]));
    LAC_TRY(lac_check_context(lac_context_of(first), matrix, "a matrix"));
    if (!operation->takes_storage_types)
        LAC_TRY(lac_check_computable(matrix->desc.type));
    if (matrix->desc.type != first->desc.type)
        return lac_fail(LAC_ERROR_ARGUMENT, "the matrices are %s and %s, but must be of one type",
                        lac_value_name(first->desc.type), lac_value_name(matrix->desc.type));
    if (matrix->desc.batch > 1 && !operation->takes_batches)
        return lac_fail(LAC_ERROR_SHAPE, "%s takes a single matrix, not a batch", operation->name);
    return LAC_OK;
}

static lac_status keep_settings(lac_plan *plan, const lac_problem *problem)
{
    if (!problem->settings)
        return LAC_OK;
    void *settings = lac_host_alloc(lac_context_of(plan), 1, problem->settings_size);
    if (!settings)
        return LAC_ERROR_MEMORY;
    plan->problem.settings = memcpy(settings, problem->settings, problem->settings_size);
    return LAC_OK;
}

static lac_status create(const lac_problem *problem, const lac_plan_options *options, bool cached,
                         lac_plan **result)
{
    LAC_REQUIRE(result);
    *result = NULL;
    lac_context *context = lac_context_of(problem->matrices[0]);
    for (int i = 0; i < LAC_PLAN_MATRICES && problem->matrices[i]; i++)
        LAC_TRY(check_matrix(problem, i));
    const lac_method *named = NULL;
    if (options && options->method && strcmp(options->method, "auto") != 0)
        LAC_TRY(lac_method_named(context, problem->operation, options->method, &named));

    lac_plan *plan = lac_object_create(context, sizeof *plan, destroy);
    if (!plan)
        return LAC_ERROR_MEMORY;
    plan->problem = *problem;
    plan->problem.settings = NULL;
    plan->named = named;
    plan->automatic = !named;
    plan->cached = cached;
    plan->uses = options && options->uses > 0 ? options->uses : INT64_MAX;
    for (int i = 0; i < LAC_PLAN_MATRICES && !cached; i++)
        lac_retain(problem->matrices[i]);

    lac_status status = keep_settings(plan, problem);
    if (!status)
        status = lac_plan_update(context->stream, plan);
    if (status)
        lac_release(plan);
    else
        *result = plan;
    return status;
}

lac_status lac_plan_create(const lac_problem *problem, const lac_plan_options *options,
                           lac_plan **plan)
{
    return create(problem, options, false, plan);
}

lac_status lac_plan_cached(const lac_problem *problem, int slot, lac_plan **plan)
{
    lac_matrix *matrix = (lac_matrix *)problem->matrices[0];
    *plan = (lac_plan *)matrix->cached_plans[slot];
    if (*plan)
        return LAC_OK;
    if (lac_captured_by_caller(lac_stream_of(matrix)))
        return lac_fail(LAC_ERROR_CAPTURE,
                        "the first %s with a matrix cannot be captured; make a "
                        "plan before the capture",
                        problem->operation->name);
    LAC_TRY(create(problem, &(lac_plan_options){.uses = 1}, true, plan));
    matrix->cached_plans[slot] = &(*plan)->object;
    return LAC_OK;
}

lac_status lac_check_plan(const lac_plan *plan, const lac_operation *operation)
{
    if (plan->problem.operation != operation)
        return lac_fail(LAC_ERROR_ARGUMENT, "the plan is for %s, not for %s",
                        plan->problem.operation->name, operation->name);
    return LAC_OK;
}

const char *lac_plan_method(const lac_plan *plan)
{
    return plan && plan->method ? plan->method->name : "";
}

int64_t lac_plan_bytes(const lac_plan *plan)
{
    int64_t bytes = plan ? plan->memory.bytes : 0;
    for (int i = 0; plan && i < LAC_PLAN_MATRICES; i++)
        bytes += plan->inputs[i].view.memory.bytes;
    return bytes;
}

void lac_plan_free(lac_plan *plan)
{
    lac_release(plan);
}
