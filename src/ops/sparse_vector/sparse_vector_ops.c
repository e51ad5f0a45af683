/* The public sparse-vector operations. */
#include "core/call.h"
#include "ops/methods.h"
#include "ops/operands.h"
#include "ops/sparse_vector/sparse_vector.h"
#include "ops/vector/vector.h"

#include <string.h>

static const lac_method *const methods[] = {&lac_sparse_vector_portable,
                                            &lac_sparse_vector_reference, NULL};

const lac_operation lac_sparse_vector_operation = {
    .name = "sparse-vector",
    .methods = methods,
    .check = lac_sparse_vector_check,
};

static const char *const task_names[] = {
    [PAIR_GATHER] = "gather",
    [PAIR_SCATTER] = "scatter",
    [PAIR_AXPBY] = "sparse axpby",
    [PAIR_ROTATE] = "rotate",
};

static lac_status check_and_choose(const lac_sparse_vector *x, const lac_dense *y, const char *name,
                                   const lac_method **method)
{
    LAC_TRY(lac_check_computable(x->desc.type));
    LAC_TRY(lac_check_vector(lac_context_of(x), y, "y", x->desc.type, x->desc.size));
    lac_dense values = {
        .desc = {x->desc.entries, 1, x->desc.type, .leading = x->desc.entries, .batch = 1},
        .values = x->desc.values};
    LAC_TRY(lac_check_apart(&values, y));
    *method = &lac_sparse_vector_portable;
    if (!name || strcmp(name, "auto") == 0)
        return LAC_OK;
    return lac_method_named(lac_context_of(x), &lac_sparse_vector_operation, name, method);
}

static lac_status run(lac_stream *stream, const lac_task *task)
{
    const lac_sparse_vector *x = task->operands[0];
    lac_sparse_args args = {task->action, &x->desc,   task->operands[1],
                            task->alpha,  task->beta, NULL};
    return task->method->execute(stream, NULL, &args);
}

static lac_status update(int action, lac_scalar alpha, const lac_sparse_vector *x, lac_scalar beta,
                         const lac_dense *y, const char *method)
{
    const lac_sparse_vector_desc *desc = &x->desc;
    lac_task task = {
        .name = task_names[action],
        .run = run,
        .action = action,
        .operands = {x, y},
        .alpha = alpha,
        .beta = beta,
        .bytes =
            desc->entries * (int64_t)(2 * lac_value_size(desc->type) + lac_index_size(desc->index)),
    };
    LAC_TRY(check_and_choose(x, y, method, &task.method));
    bool rotates = action == PAIR_ROTATE;
    LAC_TRY(lac_check_scalar(lac_context_of(x), alpha, rotates ? "c" : "alpha", desc->type));
    LAC_TRY(lac_check_scalar(lac_context_of(x), beta, rotates ? "s" : "beta", desc->type));
    return lac_submit(lac_stream_of(x), &task);
}

static lac_status dot(lac_op op, const lac_sparse_vector *x, const lac_dense *y, lac_scalar *result,
                      const char *name)
{
    const lac_method *method = NULL;
    LAC_REQUIRE(result);
    LAC_TRY(lac_check_op(op));
    LAC_TRY(check_and_choose(x, y, name, &method));
    lac_stream *stream = lac_stream_of(x);
    lac_sparse_args args = {
        .action = op == LAC_ADJOINT ? PAIR_CONJUGATE_DOT : PAIR_DOT, .x = &x->desc, .y = y};
    LAC_TRY(lac_alloc(stream, 1, lac_value_size(x->desc.type), &args.dot));
    lac_status status = method->execute(stream, NULL, &args);
    if (!status)
        status = lac_read_scalar(stream, x->desc.type, args.dot, result);
    lac_free(stream, args.dot);
    return status;
}

lac_status lac_sparse_gather(const lac_dense *y, lac_sparse_vector *x, const char *method)
{
    return LAC_CAPTURABLE_CALL(x, update(PAIR_GATHER, lac_real(0), x, lac_real(0), y, method));
}

lac_status lac_sparse_scatter(const lac_sparse_vector *x, lac_dense *y, const char *method)
{
    return LAC_CAPTURABLE_CALL(x, update(PAIR_SCATTER, lac_real(0), x, lac_real(0), y, method));
}

lac_status lac_sparse_axpby(lac_scalar alpha, const lac_sparse_vector *x, lac_scalar beta,
                            lac_dense *y, const char *method)
{
    return LAC_CAPTURABLE_CALL(x, update(PAIR_AXPBY, alpha, x, beta, y, method));
}

lac_status lac_sparse_rotate(lac_scalar c, lac_scalar s, lac_sparse_vector *x, lac_dense *y,
                             const char *method)
{
    return LAC_CAPTURABLE_CALL(x, update(PAIR_ROTATE, c, x, s, y, method));
}

lac_status lac_sparse_dot(lac_op op, const lac_sparse_vector *x, const lac_dense *y,
                          lac_scalar *result, const char *method)
{
    return LAC_CALL(x, dot(op, x, y, result, method));
}
