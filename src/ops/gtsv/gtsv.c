/* The public tridiagonal solves. */
#include "core/call.h"
#include "ops/gtsv/method.h"
#include "ops/operands.h"
#include "ops/trsv/pivot.h"

const lac_operation lac_gtsv_operation = {
    .name = "gtsv",
    .methods = (const lac_method *const[]){&lac_gtsv_reduction, &lac_gtsv_elimination,
                                           &lac_gtsv_reference, NULL},
    .check = lac_gtsv_check,
};

static dense_steps steps_of(const lac_dense *dense)
{
    return (dense_steps){lac_row_step(dense), dense->desc.cols == 1 ? 0 : lac_column_step(dense)};
}

static lac_gtsv_args arguments(const lac_dense *lower, const lac_dense *diagonal,
                               const lac_dense *upper, const lac_dense *b)
{
    return (lac_gtsv_args){
        {lower->values, diagonal->values, upper->values, b->values, NULL},
        {b->desc.rows, steps_of(lower), steps_of(diagonal), steps_of(upper), steps_of(b)}};
}

static lac_status run(lac_stream *stream, const lac_task *task)
{
    const lac_gtsv_state *state = task->plan->state;
    const void *const *operands = task->operands;
    lac_gtsv_args args = arguments(operands[0], operands[1], operands[2], operands[3]);
    args.arrays.fault = state->fault;
    LAC_TRY(lac_fill(stream, state->fault, 0, 1, sizeof(int32_t)));
    return lac_dense_count(operands[3]) ? lac_plan_execute(stream, task->plan, &args) : LAC_OK;
}

static lac_status check_operand(const lac_plan *plan, const lac_dense *dense, const char *name,
                                bool may_be_shared)
{
    const lac_gtsv_shape *shape = plan->problem.settings;
    if (!dense)
        return lac_fail(LAC_ERROR_ARGUMENT, "%s is NULL", name);
    bool shared = may_be_shared && dense->desc.cols == 1;
    LAC_TRY(lac_check_dense(lac_context_of(plan), dense, name, shape->type, shape->rows,
                            shared ? 1 : shape->columns));
    if (dense->desc.batch != 1)
        return lac_fail(LAC_ERROR_SHAPE, "%s is a batch; give each system a column instead", name);
    return LAC_OK;
}

static lac_status execute(lac_plan *plan, const lac_dense *lower, const lac_dense *diagonal,
                          const lac_dense *upper, lac_dense *b)
{
    LAC_TRY(lac_check_plan(plan, &lac_gtsv_operation));
    LAC_TRY(check_operand(plan, b, "B", false));
    lac_task task = {
        .name = "gtsv", .run = run, .plan = plan, .operands = {lower, diagonal, upper, b}};
    const char *const names[] = {"`lower`", "`diagonal`", "`upper`"};
    int64_t elements = 2 * lac_dense_count(b);
    for (size_t i = 0; i < LAC_COUNT(names); i++) {
        LAC_TRY(check_operand(plan, task.operands[i], names[i], true));
        LAC_TRY(lac_check_apart(task.operands[i], b));
        elements += lac_dense_count(task.operands[i]);
    }
    task.bytes = elements * (int64_t)lac_value_size(b->desc.type);
    lac_stream *stream = lac_plan_stream(plan);
    LAC_TRY(lac_submit(stream, &task));
    if (!lac_may_wait(stream))
        return LAC_OK;
    const lac_gtsv_state *state = plan->state;
    return lac_read_pivot_status(stream, LAC_I32, state->fault, b->desc.rows,
                                 "is zero, so a tridiagonal system is singular");
}

static lac_status create(const lac_dense *b, const lac_plan_options *options, lac_plan **plan)
{
    lac_gtsv_shape shape = {b->desc.rows, b->desc.cols, b->desc.type};
    LAC_TRY(lac_check_computable(shape.type));
    if (shape.rows > INT32_MAX)
        return lac_fail(LAC_ERROR_OVERFLOW, "a tridiagonal system has at most %d rows", INT32_MAX);
    lac_matrix *empty = NULL;
    lac_matrix_desc desc = {.format = LAC_COO, .type = shape.type, .index = LAC_I32};
    LAC_TRY(lac_matrix_create(lac_context_of(b), &desc, &empty));
    lac_problem problem = {&lac_gtsv_operation, {empty}, {LAC_PLAIN}, &shape, sizeof shape};
    lac_status status = lac_plan_create(&problem, options, plan);
    lac_release(empty);
    return status;
}

static lac_status once(const lac_dense *lower, const lac_dense *diagonal, const lac_dense *upper,
                       lac_dense *b)
{
    lac_plan *plan = NULL;
    LAC_TRY(create(b, NULL, &plan));
    lac_status status = execute(plan, lower, diagonal, upper, b);
    lac_release(plan);
    return status;
}

lac_status lac_gtsv(const lac_dense *lower, const lac_dense *diagonal, const lac_dense *upper,
                    lac_dense *b)
{
    return LAC_CALL(b, once(lower, diagonal, upper, b));
}

lac_status lac_gtsv_plan(const lac_dense *b, const lac_plan_options *options, lac_plan **plan)
{
    if (plan)
        *plan = NULL;
    return LAC_CALL(b, create(b, options, plan));
}

lac_status lac_gtsv_execute(lac_plan *plan, const lac_dense *lower, const lac_dense *diagonal,
                            const lac_dense *upper, lac_dense *b)
{
    return LAC_CAPTURABLE_CALL(plan, execute(plan, lower, diagonal, upper, b));
}
