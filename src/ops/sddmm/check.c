/* Judges SDDMM by the reference, on copies of the matrix. */
#include "ops/sddmm/sddmm.h"
#include "ops/validate/judge.h"
#include "ops/vector/vector.h"

#include <float.h>
#include <string.h>

enum { INNER = 19 };

/* C = A B at C's entries, on a copy of `c` in `context`; the result is a copy on `host`. */
static lac_status sample_product(lac_context *context, const lac_matrix *c, const char *method,
                                 lac_context *host, lac_matrix **result)
{
    lac_dense_desc left = {
        .rows = c->desc.rows, .cols = INNER, .type = c->desc.type, .order = LAC_ROW_MAJOR};
    lac_dense *a = NULL, *b = NULL;
    lac_matrix *copy = NULL;
    lac_plan *plan = NULL;
    lac_status status = lac_probe_as(context, &left, 1, &a);
    if (!status)
        status = lac_probe(context, INNER, c->desc.cols, c->desc.type, 2, &b);
    if (!status)
        status = lac_matrix_copy(context, c, &copy);
    if (!status)
        status = lac_sddmm_plan(LAC_PLAIN, LAC_PLAIN, a, b, copy,
                                &(lac_plan_options){.method = method}, &plan);
    if (!status)
        status = lac_sddmm_execute(plan, lac_real(1), a, b, lac_real(0));
    if (!status)
        status = lac_matrix_copy(host, copy, result);
    lac_release(plan);
    lac_release(copy);
    lac_release(a);
    lac_release(b);
    return status;
}

static lac_status judge(lac_arena *scratch, const lac_csr *got, const lac_csr *want,
                        lac_verdict *verdict)
{
    /* No part of a probe exceeds 1.5, so no product of two exceeds 4.5. */
    lac_value_type real = lac_real_type(got->type);
    double bound = 2 * (INNER + 3) * (real == LAC_F32 ? FLT_EPSILON : DBL_EPSILON) * INNER * 4.5;
    void *bounds = lac_take(scratch, got->entries, lac_value_size(real));
    LAC_TRY(scratch->status);
    LAC_TRY(lac_array_axpby(scratch->stream, real, got->entries, lac_real(bound), NULL, lac_real(0),
                            bounds));
    LAC_TRY(lac_judge(scratch->stream, got->type, got->entries, got->values, want->values, bounds,
                      verdict));
    lac_locate_entry(got, verdict);
    return lac_verdict_status(verdict, "C");
}

lac_status lac_sddmm_check(const lac_matrix *c, const char *method, lac_verdict *verdict)
{
    if (strcmp(method, lac_sddmm_reference.name) == 0)
        return lac_decline("the others are judged by it");
    if (!lac_stored_whole(c))
        return lac_decline("the matrix is not stored whole");
    lac_context *host = NULL;
    LAC_TRY(lac_host_context(lac_context_of(c), &host));
    lac_matrix *results[2] = {NULL, NULL};
    lac_view views[2] = {0};
    lac_arena scratch = {.stream = host->stream};
    lac_status status = LAC_OK;
    for (int i = 0; i < 2 && !status; i++) {
        status = sample_product(i ? host : lac_context_of(c), c, i ? "reference" : method, host,
                                &results[i]);
        if (!status)
            status = lac_view_open(host->stream, results[i], LAC_PLAIN, &views[i]);
    }
    if (!status)
        status = judge(&scratch, &views[0].csr, &views[1].csr, verdict);
    for (int i = 0; i < 2; i++) {
        lac_view_close(host->stream, &views[i]);
        lac_release(results[i]);
    }
    lac_arena_free(&scratch);
    lac_release(host);
    return status;
}
