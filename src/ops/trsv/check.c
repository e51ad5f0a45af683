/* Judges triangular solves by their residual. Substitution is backward stable in any order of
 * summation, so alpha B - op(T) X is zero to within the rounding of that very product. */
#include "core/call.h"
#include "lacuna/convert.h"
#include "ops/operands.h"
#include "ops/trsv/method.h"
#include "ops/validate/judge.h"

#include <string.h>

/* The triangle as a matrix of its own, on the host. */
static lac_status fetch_triangle(lac_context *host, const lac_trsv_options *system,
                                 const lac_matrix *a, lac_matrix **triangle)
{
    lac_matrix *copy = NULL;
    LAC_TRY(lac_matrix_copy(host, a, &copy));
    lac_status status = lac_matrix_convert(copy, NULL, triangle);
    lac_release(copy);
    LAC_TRY(status);
    return lac_matrix_set_attributes(
        *triangle, (lac_attributes){0, LAC_TRIANGULAR, system->triangle, system->unit_diagonal});
}

static lac_status validate(const lac_trsv_options *system, lac_scalar alpha, const lac_matrix *a,
                           const lac_dense *b, const lac_dense *x, lac_verdict *verdict)
{
    *verdict = (lac_verdict){0};
    LAC_REQUIRE(b);
    LAC_REQUIRE(x);
    LAC_TRY(lac_check_system(system, a));
    lac_value_type type = a->desc.type;
    LAC_TRY(lac_check_dense(lac_context_of(b), b, "B", type, a->desc.rows, b->desc.cols));
    LAC_TRY(lac_check_dense(lac_context_of(x), x, "X", type, a->desc.rows, b->desc.cols));
    lac_context *host = NULL;
    lac_matrix *triangle = NULL;
    lac_dense *zeros = NULL;
    lac_status status = lac_host_context(lac_context_of(a), &host);
    if (!status)
        status = fetch_triangle(host, system, a, &triangle);
    if (!status)
        status = lac_dense_create(host, b->desc.rows, b->desc.cols, type, &zeros);
    if (!status)
        status = lac_validate_spmv(system->op, lac_real(-1), triangle, x, alpha, b, zeros, verdict);
    lac_release(zeros);
    lac_release(triangle);
    lac_release(host);
    return status == LAC_ERROR_MISMATCH ? lac_verdict_status(verdict, "op(T) X") : status;
}

lac_status lac_validate_trsv(const lac_trsv_options *system, lac_scalar alpha, const lac_matrix *a,
                             const lac_dense *b, const lac_dense *x, lac_verdict *verdict)
{
    return LAC_CALL(a, validate(system ? system : &(lac_trsv_options){0}, alpha, a, b, x,
                                verdict ? verdict : &(lac_verdict){0}));
}

static lac_status solve_and_judge(const lac_trsv_options *system, const lac_matrix *a,
                                  const char *method, lac_verdict *verdict)
{
    lac_context *context = lac_context_of(a);
    const lac_matrix_desc *desc = &a->desc;
    lac_scalar alpha = lac_complex(1.5, lac_value_is_complex(desc->type) ? -0.5 : 0);
    lac_plan *plan = NULL;
    lac_dense *b = NULL, *x = NULL;
    lac_status status = lac_trsv_plan(system, a, &(lac_plan_options){.method = method}, &plan);
    if (!status)
        status = lac_probe(context, desc->rows, system->columns, desc->type, 1, &b);
    if (!status)
        status = lac_dense_create(context, desc->rows, system->columns, desc->type, &x);
    if (!status)
        status = lac_trsv_execute(plan, alpha, b, x);
    if (!status)
        status = validate(system, alpha, a, b, x, verdict);
    lac_release(plan);
    lac_release(b);
    lac_release(x);
    return status;
}

/* A triangle may be singular, or its solution out of the type's range. A failure that the
 * reference shares is the matrix's, and so declines. */
static lac_status check_system(const lac_trsv_options *system, const lac_matrix *a,
                               const char *method, lac_verdict *verdict)
{
    lac_status status = solve_and_judge(system, a, method, verdict);
    if (status != LAC_ERROR_MISMATCH && status != LAC_ERROR_ZERO_PIVOT)
        return status;
    lac_context *host = NULL;
    lac_matrix *copy = NULL;
    lac_status reference = lac_host_context(lac_context_of(a), &host);
    if (!reference)
        reference = lac_matrix_copy(host, a, &copy);
    if (!reference)
        reference = solve_and_judge(system, copy, lac_trsv_reference.name, &(lac_verdict){0});
    lac_release(copy);
    lac_release(host);
    if (reference != status)
        return reference ? reference : status;
    *verdict = (lac_verdict){0};
    return lac_decline("its triangles are singular, or their solutions out of range");
}

lac_status lac_trsv_check(const lac_matrix *a, const char *method, lac_verdict *verdict)
{
    static const lac_trsv_options systems[] = {
        {LAC_LOWER, false, LAC_PLAIN, 1},
        {LAC_UPPER, false, LAC_PLAIN, 3},
        {LAC_LOWER, true, LAC_ADJOINT, 1},
    };
    if (strcmp(method, lac_trsv_reference.name) == 0)
        return lac_decline("the others are judged by it");
    if (a->desc.rows != a->desc.cols)
        return lac_decline("the matrix is not square");
    lac_status outcome = LAC_ERROR_UNAVAILABLE;
    for (size_t i = 0; i < LAC_COUNT(systems); i++) {
        lac_verdict one = {0};
        lac_status status = check_system(&systems[i], a, method, &one);
        *verdict = lac_worse_verdict(*verdict, one);
        if (status != LAC_ERROR_UNAVAILABLE)
            LAC_TRY(outcome = status);
    }
    return outcome;
}
