/* Judges SpMM column by column, by the reference of SpMV. */
#include "ops/spmm/spmm.h"
#include "ops/validate/judge.h"

enum { COLUMNS = 7 };

static lac_status check_order(const lac_matrix *a, lac_op op, lac_order order, const char *method,
                              lac_verdict *verdict)
{
    lac_context *context = lac_context_of(a);
    const lac_matrix_desc *desc = &a->desc;
    int64_t rows = op == LAC_PLAIN ? desc->rows : desc->cols;
    lac_dense_desc x_desc = {.rows = desc->rows + desc->cols - rows,
                             .cols = COLUMNS,
                             .type = desc->type,
                             .order = order};
    lac_dense_desc y_desc = x_desc;
    y_desc.rows = rows;
    lac_scalar alpha = lac_real(1.5), beta = lac_real(-0.75);
    lac_dense *x = NULL, *before = NULL, *y = NULL;
    lac_plan *plan = NULL;

    lac_status status = lac_probe_as(context, &x_desc, 1, &x);
    if (!status)
        status = lac_probe_as(context, &y_desc, 2, &before);
    if (!status)
        status = lac_dense_copy(context, before, &y);
    if (!status)
        status = lac_spmm_plan(op, a, x, y, &(lac_plan_options){.method = method}, &plan);
    if (!status)
        status = lac_spmm_execute(plan, alpha, x, beta, y);
    if (!status)
        status = lac_validate_spmv(op, alpha, a, x, beta, before, y, verdict);
    lac_release(plan);
    lac_release(x);
    lac_release(before);
    lac_release(y);
    return status;
}

lac_status lac_spmm_check(const lac_matrix *a, const char *method, lac_verdict *verdict)
{
    LAC_TRY(check_order(a, LAC_PLAIN, LAC_ROW_MAJOR, method, verdict));
    lac_verdict other = {0};
    lac_status status = check_order(a, LAC_ADJOINT, LAC_COLUMN_MAJOR, method, &other);
    *verdict = lac_worse_verdict(*verdict, other);
    return status;
}
