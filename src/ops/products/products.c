/* The public calls whose result is a sparse matrix. */
#include "core/call.h"
#include "lacuna/convert.h"
#include "ops/operands.h"
#include "ops/products/methods.h"

#define STAGED_OPERATION(id, ...)                                        \
    static const lac_method *const id##_methods[] = {__VA_ARGS__, NULL}; \
    const lac_operation lac_##id##_operation = {                         \
        .name = #id, .methods = id##_methods, .check = lac_##id##_check}

STAGED_OPERATION(spgemm, &lac_spgemm_gustavson, &lac_spgemm_reference);
STAGED_OPERATION(ptap, &lac_ptap_gustavson, &lac_ptap_reference);
STAGED_OPERATION(add, &lac_add_merge, &lac_add_reference);
STAGED_OPERATION(transpose, &lac_transpose_view, &lac_transpose_reference);

typedef struct {
    int64_t rows, cols;
} shape;
#define SHAPE "%" PRId64 "×%" PRId64

static shape shape_of(const lac_problem *problem, int i)
{
    const lac_matrix_desc *desc = &problem->matrices[i]->desc;
    return problem->ops[i] == LAC_PLAIN ? (shape){desc->rows, desc->cols}
                                        : (shape){desc->cols, desc->rows};
}

static lac_status multiply_shapes(shape left, shape right, shape *product)
{
    *product = (shape){left.rows, right.cols};
    if (left.cols != right.rows)
        return lac_fail(LAC_ERROR_SHAPE, "a " SHAPE " matrix cannot multiply a " SHAPE " one",
                        left.rows, left.cols, right.rows, right.cols);
    return LAC_OK;
}

static lac_status add_shapes(shape left, shape right)
{
    if (left.rows != right.rows || left.cols != right.cols)
        return lac_fail(LAC_ERROR_SHAPE, "a " SHAPE " matrix cannot be added to a " SHAPE " one",
                        right.rows, right.cols, left.rows, left.cols);
    return LAC_OK;
}

static lac_status check_problem(const lac_problem *problem)
{
    const lac_operation *operation = problem->operation;
    bool unary = operation == &lac_transpose_operation, triple = operation == &lac_ptap_operation;
    for (int i = 0; i < LAC_PLAN_MATRICES; i++)
        LAC_TRY(lac_check_op(problem->ops[i]));
    if ((unary && problem->ops[0] == LAC_PLAIN) || (triple && problem->ops[2] == LAC_PLAIN))
        return lac_fail(LAC_ERROR_ARGUMENT, "%s takes LAC_TRANSPOSE or LAC_ADJOINT",
                        operation->name);
    if (unary)
        return LAC_OK;
    if (!problem->matrices[1])
        return lac_fail(LAC_ERROR_ARGUMENT, "%s is NULL", triple ? "p" : "b");
    if (operation == &lac_add_operation)
        return add_shapes(shape_of(problem, 0), shape_of(problem, 1));
    shape product = {0};
    LAC_TRY(multiply_shapes(shape_of(problem, 0), shape_of(problem, 1), &product));
    if (triple)
        return multiply_shapes(shape_of(problem, 2), product, &product);
    return problem->matrices[2] ? add_shapes(product, shape_of(problem, 2)) : LAC_OK;
}

static lac_status make_plan(lac_problem problem, const lac_plan_options *options, lac_plan **plan)
{
    LAC_TRY(check_problem(&problem));
    return lac_plan_create(&problem, options, plan);
}

static lac_status execute(const lac_operation *operation, lac_plan *plan, lac_scalar alpha,
                          lac_scalar beta, lac_matrix **c)
{
    LAC_TRY(lac_check_plan(plan, operation));
    return lac_stages_run(plan, alpha, beta, c);
}

lac_status lac_stages_once(lac_problem problem, const char *method, lac_scalar alpha,
                           lac_scalar beta, lac_matrix **c)
{
    lac_plan *plan = NULL;
    LAC_TRY(make_plan(problem, &(lac_plan_options){.method = method, .uses = 1}, &plan));
    lac_status status = lac_stages_run(plan, alpha, beta, c);
    lac_release(plan);
    return status;
}

lac_status lac_spgemm(lac_op op_a, lac_op op_b, lac_scalar alpha, const lac_matrix *a,
                      const lac_matrix *b, lac_scalar beta, const lac_matrix *d, lac_matrix **c)
{
    LAC_REQUIRE(c);
    *c = NULL;
    return LAC_CALL(a,
                    lac_stages_once(lac_spgemm_problem(op_a, op_b, a, b, d), NULL, alpha, beta, c));
}

lac_status lac_spgemm_plan(lac_op op_a, lac_op op_b, const lac_matrix *a, const lac_matrix *b,
                           const lac_matrix *d, const lac_plan_options *options, lac_plan **plan)
{
    LAC_REQUIRE(plan);
    *plan = NULL;
    return LAC_CALL(a, make_plan(lac_spgemm_problem(op_a, op_b, a, b, d), options, plan));
}

lac_status lac_spgemm_execute(lac_plan *plan, lac_scalar alpha, lac_scalar beta, lac_matrix **c)
{
    return LAC_CALL_AS(lac_stages_captured(plan), plan,
                       execute(&lac_spgemm_operation, plan, alpha, beta, c));
}

lac_status lac_ptap(lac_op op, const lac_matrix *a, const lac_matrix *p, lac_matrix **c)
{
    LAC_REQUIRE(c);
    *c = NULL;
    return LAC_CALL(a,
                    lac_stages_once(lac_ptap_problem(op, a, p), NULL, lac_real(1), lac_real(0), c));
}

lac_status lac_ptap_plan(lac_op op, const lac_matrix *a, const lac_matrix *p,
                         const lac_plan_options *options, lac_plan **plan)
{
    LAC_REQUIRE(plan);
    *plan = NULL;
    return LAC_CALL(a, make_plan(lac_ptap_problem(op, a, p), options, plan));
}

lac_status lac_ptap_execute(lac_plan *plan, lac_matrix **c)
{
    return LAC_CALL_AS(lac_stages_captured(plan), plan,
                       execute(&lac_ptap_operation, plan, lac_real(1), lac_real(0), c));
}

lac_status lac_add(lac_op op_a, lac_op op_b, lac_scalar alpha, const lac_matrix *a, lac_scalar beta,
                   const lac_matrix *b, lac_matrix **c)
{
    LAC_REQUIRE(c);
    *c = NULL;
    return LAC_CALL(a, lac_stages_once(lac_add_problem(op_a, op_b, a, b), NULL, alpha, beta, c));
}

lac_status lac_add_plan(lac_op op_a, lac_op op_b, const lac_matrix *a, const lac_matrix *b,
                        const lac_plan_options *options, lac_plan **plan)
{
    LAC_REQUIRE(plan);
    *plan = NULL;
    return LAC_CALL(a, make_plan(lac_add_problem(op_a, op_b, a, b), options, plan));
}

lac_status lac_add_execute(lac_plan *plan, lac_scalar alpha, lac_scalar beta, lac_matrix **c)
{
    return LAC_CALL_AS(lac_stages_captured(plan), plan,
                       execute(&lac_add_operation, plan, alpha, beta, c));
}

/* With no later values to come, a conversion spares the view's map. */
static lac_status transpose_once(lac_op op, const lac_matrix *a, lac_matrix **c)
{
    lac_problem problem = lac_transpose_problem(op, a);
    LAC_TRY(check_problem(&problem));
    return lac_matrix_convert(a, &(lac_convert_options){.op = op}, c);
}

lac_status lac_transpose(lac_op op, const lac_matrix *a, lac_matrix **c)
{
    LAC_REQUIRE(c);
    *c = NULL;
    return LAC_CALL(a, transpose_once(op, a, c));
}

lac_status lac_transpose_plan(lac_op op, const lac_matrix *a, const lac_plan_options *options,
                              lac_plan **plan)
{
    LAC_REQUIRE(plan);
    *plan = NULL;
    return LAC_CALL(a, make_plan(lac_transpose_problem(op, a), options, plan));
}

lac_status lac_transpose_execute(lac_plan *plan, lac_matrix **c)
{
    return LAC_CALL_AS(lac_stages_captured(plan), plan,
                       execute(&lac_transpose_operation, plan, lac_real(1), lac_real(0), c));
}
