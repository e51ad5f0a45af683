/* Solves with the three middle diagonals of a matrix, and judges the backward error. */
#include "ops/gtsv/gtsv_judge_kernels.h"
#include "ops/gtsv/method.h"
#include "ops/validate/judge.h"

#include <string.h>

/* On the host, but for `on_device`: the three diagonals, then x. */
typedef struct {
    lac_context *host;
    lac_matrix *a;
    lac_view view;
    lac_dense *bands, *b, *x, *product, *bounds;
    lac_dense *on_device[4];
    lac_plan *plan;
} trial;

static lac_status pose(trial *t, const lac_matrix *a)
{
    int64_t rows = a->desc.rows;
    lac_value_type type = a->desc.type;
    const lac_csr *csr = &t->view.csr;
    LAC_TRY(lac_host_context(lac_context_of(a), &t->host));
    LAC_TRY(lac_matrix_copy(t->host, a, &t->a));
    LAC_TRY(lac_view_open(t->host->stream, t->a, LAC_PLAIN, &t->view));
    LAC_TRY(lac_dense_create(t->host, rows, 3, type, &t->bands));
    LAC_TRY(LAC_LAUNCH(t->host->stream, gtsv_bands, CSR_VARIANT(csr), .a = CSR_ARRAYS(csr),
                       .bands = t->bands->values, .count = rows, .rows = rows));
    for (int i = 0; i < 3; i++) {
        LAC_TRY(lac_dense_create(lac_context_of(a), rows, 1, type, &t->on_device[i]));
        LAC_TRY(lac_dense_set(t->on_device[i],
                              lac_element(t->bands->values, i * rows, lac_value_size(type))));
    }
    LAC_TRY(lac_probe(t->host, rows, 1, type, 1, &t->b));
    return lac_dense_copy(lac_context_of(a), t->b, &t->on_device[3]);
}

static lac_status solve_and_judge(trial *t, const char *method, lac_verdict *verdict)
{
    int64_t rows = t->b->desc.rows;
    lac_value_type type = t->b->desc.type;
    lac_dense **d = t->on_device;
    LAC_TRY(lac_gtsv_plan(d[3], &(lac_plan_options){.method = method}, &t->plan));
    LAC_TRY(lac_gtsv_execute(t->plan, d[0], d[1], d[2], d[3]));
    LAC_TRY(lac_dense_on_host(t->host, d[3], &t->x));
    LAC_TRY(lac_dense_allocate(t->host, rows, 1, type, &t->product));
    LAC_TRY(lac_dense_allocate(t->host, rows, 1, lac_real_type(type), &t->bounds));
    LAC_TRY(LAC_LAUNCH(t->host->stream, gtsv_judge, CSR_VARIANT(&t->view.csr),
                       .bands = t->bands->values, .x = t->x->values, .b = t->b->values,
                       .product = t->product->values, .bounds = t->bounds->values, .count = 1,
                       .rows = rows));
    LAC_TRY(lac_judge(t->host->stream, type, rows, t->product->values, t->b->values,
                      t->bounds->values, verdict));
    return lac_verdict_status(verdict, "T x");
}

static lac_status check(const lac_matrix *a, const char *method, bool on_host, lac_verdict *verdict)
{
    trial t = {0};
    lac_status status = pose(&t, a);
    if (!status)
        status =
            on_host ? check(t.a, method, false, verdict) : solve_and_judge(&t, method, verdict);
    if (t.host)
        lac_view_close(t.host->stream, &t.view);
    const void *handles[] = {
        t.plan, t.on_device[0], t.on_device[1], t.on_device[2], t.on_device[3], t.a, t.bands, t.b,
        t.x,    t.product,      t.bounds,       t.host};
    for (size_t i = 0; i < LAC_COUNT(handles); i++)
        lac_release(handles[i]);
    return status;
}

lac_status lac_gtsv_check(const lac_matrix *a, const char *method, lac_verdict *verdict)
{
    if (strcmp(method, lac_gtsv_reference.name) == 0)
        return lac_decline("the others are judged by it");
    if (a->desc.rows != a->desc.cols)
        return lac_decline("the matrix is not square");
    /* The reference tells whether the system has a solution within the type's range. */
    lac_status status = check(a, lac_gtsv_reference.name, true, &(lac_verdict){0});
    if (!status)
        status = check(a, method, false, verdict);
    else if (status == LAC_ERROR_MISMATCH)
        status = LAC_ERROR_ZERO_PIVOT;
    return status == LAC_ERROR_ZERO_PIVOT ? lac_decline("its tridiagonal part is singular")
                                          : status;
}
