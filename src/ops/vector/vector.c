/* The public vector operations. */
#include "lacuna/vector.h"

#include "core/call.h"
#include "ops/operands.h"
#include "ops/vector/vector.h"
#include "ops/vector/vector_kernels.h"

/* Elements from one to the next, taking the object as a vector; 0 if it cannot be taken so. */
static int64_t step_of(const lac_dense *x)
{
    if (lac_dense_is_packed(x))
        return 1;
    return x->desc.batch == 1 && (x->desc.cols == 1 || x->desc.rows == 1) ? x->desc.leading : 0;
}

static lac_status check_pair(const lac_dense *x, const lac_dense *y)
{
    const lac_dense_desc *desc = &x->desc;
    LAC_TRY(lac_check_computable(desc->type));
    LAC_TRY(lac_check_dense(lac_context_of(x), y, "y", desc->type, desc->rows, desc->cols));
    bool same_order = desc->order == y->desc.order || desc->rows <= 1 || desc->cols <= 1;
    if (!step_of(x) || !step_of(y) || !same_order || desc->batch != y->desc.batch)
        return lac_fail(LAC_ERROR_SHAPE, "the operands must be vectors, or packed alike");
    return LAC_OK;
}

static int64_t bytes_of(const lac_dense *x)
{
    return lac_dense_count(x) * (int64_t)lac_value_size(x->desc.type);
}

static lac_status run_axpby(lac_stream *stream, const lac_task *task)
{
    const lac_dense *x = task->operands[0], *y = task->operands[1];
    return lac_strided_axpby(stream, y->desc.type, lac_dense_count(y), task->alpha,
                             x ? x->values : NULL, x ? step_of(x) : 0, task->beta, y->values,
                             step_of(y));
}

/* A NULL x stands for ones. */
static lac_status axpby(lac_scalar alpha, const lac_dense *x, lac_scalar beta, lac_dense *y)
{
    LAC_TRY(check_pair(x ? x : y, y));
    LAC_TRY(lac_check_scalar(lac_context_of(y), alpha, "alpha", y->desc.type));
    LAC_TRY(lac_check_scalar(lac_context_of(y), beta, "beta", y->desc.type));
    if (x && (x->values != y->values || step_of(x) != step_of(y)))
        LAC_TRY(lac_check_apart(x, y));
    lac_task task = {.name = "axpby",
                     .run = run_axpby,
                     .operands = {x, y},
                     .alpha = alpha,
                     .beta = beta,
                     .bytes = (x ? 3 : 1) * bytes_of(y)};
    return lac_submit(lac_stream_of(y), &task);
}

lac_status lac_axpby(lac_scalar alpha, const lac_dense *x, lac_scalar beta, lac_dense *y)
{
    return LAC_CAPTURABLE_CALL(x, axpby(alpha, x, beta, y));
}

lac_status lac_axpy(lac_scalar alpha, const lac_dense *x, lac_dense *y)
{
    return LAC_CAPTURABLE_CALL(x, axpby(alpha, x, lac_real(1), y));
}

lac_status lac_dense_fill(lac_dense *x, lac_scalar value)
{
    return LAC_CAPTURABLE_CALL(x, axpby(value, NULL, lac_real(0), x));
}

/* With no y, the norm. With no result, the value goes to the stream's partial sums. */
static lac_status run_reduction(lac_stream *stream, const lac_task *task)
{
    const lac_dense *x = task->operands[0], *y = task->operands[1], *result = task->operands[2];
    int variant = lac_variant(x->desc.type, 0);
    vector_dot_args args = {
        x->values,          y ? y->values : NULL, result ? result->values : stream->partials,
        lac_dense_count(x), step_of(x),           y ? step_of(y) : 0};
    return y ? LAC_LAUNCH_WITH(stream, vector_dot, variant, &args)
             : LAC_LAUNCH_WITH(stream, vector_norm, variant, &args);
}

static lac_status reduce(const lac_dense *x, const lac_dense *y, lac_dense *result)
{
    LAC_TRY(check_pair(x, y ? y : x));
    if (result)
        LAC_TRY(lac_check_vector(lac_context_of(x), result, "result", x->desc.type, 1));
    lac_task task = {.name = y ? "dot" : "norm",
                     .run = run_reduction,
                     .operands = {x, y, result},
                     .bytes = (y ? 2 : 1) * bytes_of(x)};
    return lac_submit(lac_stream_of(x), &task);
}

static lac_status reduce_to_host(const lac_dense *x, const lac_dense *y, lac_scalar *result)
{
    LAC_TRY(reduce(x, y, NULL));
    return lac_read_scalar(lac_stream_of(x), x->desc.type, lac_stream_of(x)->partials, result);
}

lac_status lac_dot(const lac_dense *x, const lac_dense *y, lac_scalar *result)
{
    LAC_REQUIRE(y);
    LAC_REQUIRE(result);
    return LAC_CALL(x, reduce_to_host(x, y, result));
}

lac_status lac_norm(const lac_dense *x, double *result)
{
    LAC_REQUIRE(result);
    lac_scalar norm = lac_real(0);
    LAC_TRY(LAC_CALL(x, reduce_to_host(x, NULL, &norm)));
    *result = norm.re;
    return LAC_OK;
}

lac_status lac_dot_into(const lac_dense *x, const lac_dense *y, lac_dense *result)
{
    LAC_REQUIRE(y);
    LAC_REQUIRE(result);
    return LAC_CAPTURABLE_CALL(x, reduce(x, y, result));
}

lac_status lac_norm_into(const lac_dense *x, lac_dense *result)
{
    LAC_REQUIRE(result);
    return LAC_CAPTURABLE_CALL(x, reduce(x, NULL, result));
}
