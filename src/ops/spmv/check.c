/* Judges products against the reference. */
#include "ops/spmv/check.h"

#include "core/call.h"
#include "ops/operands.h"
#include "ops/spmv/method.h"
#include "ops/validate/judge.h"
#include "ops/validate/judge_kernels.h"
#include "ops/vector/vector.h"

#include <string.h>

/* The operands of a product, copied to the host. `want` starts as the old y. */
typedef struct {
    lac_context *host;
    lac_matrix *a;
    lac_dense *x, *got, *want, *bounds;
    lac_scalar alpha, beta;
    lac_plan *reference;
    lac_view view;
} product;

static lac_status fetch_scalar(lac_context *host, lac_scalar *scalar, lac_value_type type)
{
    const lac_dense *at = scalar->at;
    LAC_TRY(lac_check_scalar(at ? lac_context_of(at) : host, *scalar, "a factor", type));
    return at ? lac_read_scalar(lac_stream_of(at), type, at->values, scalar) : LAC_OK;
}

static lac_status fetch(product *p, lac_op op, const lac_matrix *a, const lac_dense *x,
                        const lac_dense *y_before, const lac_dense *y)
{
    lac_value_type type = a->desc.type;
    int64_t rows = op == LAC_PLAIN ? a->desc.rows : a->desc.cols, columns = x->desc.cols;
    LAC_TRY(lac_host_context(lac_context_of(a), &p->host));
    LAC_TRY(fetch_scalar(p->host, &p->alpha, type));
    LAC_TRY(fetch_scalar(p->host, &p->beta, type));
    if (p->beta.re != 0 || p->beta.im != 0)
        LAC_REQUIRE(y_before);
    LAC_TRY(lac_matrix_copy(p->host, a, &p->a));
    LAC_TRY(lac_spmv_plan(op, p->a, &(lac_plan_options){.method = "reference"}, &p->reference));
    LAC_TRY(lac_view_open(p->host->stream, p->a, op, &p->view));
    LAC_TRY(lac_dense_on_host(p->host, x, &p->x));
    LAC_TRY(lac_dense_on_host(p->host, y, &p->got));
    LAC_TRY(lac_dense_on_host(p->host, y_before ? y_before : y, &p->want));
    LAC_TRY(lac_check_dense(p->host, p->x, "x", type, p->view.csr.cols, columns));
    LAC_TRY(lac_check_dense(p->host, p->got, "y", type, rows, columns));
    LAC_TRY(lac_check_dense(p->host, p->want, "y_before", type, rows, columns));
    return lac_dense_allocate(p->host, rows, columns, lac_real_type(type), &p->bounds);
}

static void *column(const lac_dense *dense, int64_t index)
{
    return lac_element(dense->values, index * dense->desc.rows, lac_value_size(dense->desc.type));
}

static lac_status judge(product *p, lac_verdict *verdict)
{
    lac_stream *stream = p->host->stream;
    const lac_csr *csr = &p->view.csr;
    for (int64_t j = 0; j < p->x->desc.cols; j++) {
        lac_spmv_args args = {column(p->x, j), column(p->want, j), p->alpha, p->beta};
        LAC_TRY(LAC_LAUNCH(stream, judge_product, CSR_VARIANT(csr), CSR_ARRAYS(csr), args.x, args.y,
                           column(p->bounds, j), csr->rows, lac_scalar_number(p->alpha, csr->type),
                           lac_scalar_number(p->beta, csr->type)));
        LAC_TRY(lac_plan_execute(stream, p->reference, &args));
    }
    LAC_TRY(lac_judge(stream, csr->type, lac_dense_count(p->got), p->got->values, p->want->values,
                      p->bounds->values, verdict));
    verdict->col = verdict->row / lac_max(csr->rows, 1);
    verdict->row -= verdict->col * csr->rows;
    return lac_verdict_status(verdict, "y");
}

static lac_status validate(lac_op op, lac_scalar alpha, const lac_matrix *a, const lac_dense *x,
                           lac_scalar beta, const lac_dense *y_before, const lac_dense *y,
                           lac_verdict *verdict)
{
    *verdict = (lac_verdict){0};
    LAC_REQUIRE(x);
    LAC_REQUIRE(y);
    product p = {.alpha = alpha, .beta = beta};
    lac_status status = fetch(&p, op, a, x, y_before, y);
    if (!status)
        status = judge(&p, verdict);
    if (p.host)
        lac_view_close(p.host->stream, &p.view);
    const void *handles[] = {p.a, p.x, p.got, p.want, p.bounds, p.reference, p.host};
    for (size_t i = 0; i < LAC_COUNT(handles); i++)
        lac_release(handles[i]);
    return status;
}

lac_status lac_validate_spmv(lac_op op, lac_scalar alpha, const lac_matrix *a, const lac_dense *x,
                             lac_scalar beta, const lac_dense *y_before, const lac_dense *y,
                             lac_verdict *verdict)
{
    return LAC_CALL(
        a, validate(op, alpha, a, x, beta, y_before, y, verdict ? verdict : &(lac_verdict){0}));
}

lac_status lac_check_product(const lac_matrix *a, lac_op op, int64_t columns, lac_order order,
                             const char *method, lac_product_calls calls, lac_verdict *verdict)
{
    lac_context *context = lac_context_of(a);
    const lac_matrix_desc *desc = &a->desc;
    lac_dense_desc input = {.rows = op == LAC_PLAIN ? desc->cols : desc->rows,
                            .cols = columns,
                            .type = desc->type,
                            .order = order};
    lac_dense_desc output = input;
    output.rows = op == LAC_PLAIN ? desc->rows : desc->cols;
    lac_scalar alpha = lac_complex(1.5, lac_value_is_complex(desc->type) ? -0.5 : 0);
    lac_scalar beta = lac_real(-0.75);
    lac_dense *x = NULL, *before = NULL, *y = NULL;
    lac_plan *plan = NULL;
    lac_verdict own = {0};

    lac_status status = lac_probe_as(context, &input, 1, &x);
    if (!status)
        status = lac_probe_as(context, &output, 2, &before);
    if (!status)
        status = lac_dense_copy(context, before, &y);
    if (!status)
        status = calls.plan(op, a, x, y, &(lac_plan_options){.method = method}, &plan);
    if (!status)
        status = calls.execute(plan, alpha, x, beta, y);
    if (!status)
        status = validate(op, alpha, a, x, beta, before, y, &own);
    *verdict = lac_worse_verdict(*verdict, own);
    lac_release(plan);
    lac_release(x);
    lac_release(before);
    lac_release(y);
    return status;
}

static lac_status plan_spmv(lac_op op, const lac_matrix *a, const lac_dense *x, const lac_dense *y,
                            const lac_plan_options *options, lac_plan **plan)
{
    (void)x, (void)y;
    return lac_spmv_plan(op, a, options, plan);
}

lac_status lac_spmv_check(const lac_matrix *a, const char *method, lac_verdict *verdict)
{
    if (strcmp(method, lac_spmv_reference.name) == 0)
        return lac_decline("the others are judged by it");
    lac_op last = lac_value_is_complex(a->desc.type) ? LAC_ADJOINT : LAC_TRANSPOSE;
    lac_status outcome = LAC_ERROR_UNAVAILABLE;
    for (lac_op op = LAC_PLAIN; op <= last; op++) {
        lac_status status =
            lac_check_product(a, op, 1, LAC_COLUMN_MAJOR, method,
                              (lac_product_calls){plan_spmv, lac_spmv_execute}, verdict);
        if (status != LAC_ERROR_UNAVAILABLE)
            LAC_TRY(outcome = status);
    }
    return outcome;
}
