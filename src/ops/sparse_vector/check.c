/* Runs the five operations in a chain on vectors of A's width, and again by the reference. */
#include "lacuna/convert.h"
#include "lacuna/vector.h"
#include "ops/sparse_vector/sparse_vector.h"
#include "ops/validate/judge.h"

#include <math.h>

enum { MOST_SIZE = 1000, SPACING = 3 };

typedef struct {
    lac_dense *y; /* on the host, in c128 */
    lac_scalar dot;
} outcome;

/* Every third index, backwards. */
static lac_status make_x(lac_context *context, const lac_matrix_desc *a, int64_t size,
                         lac_sparse_vector **x)
{
    int32_t narrow[MOST_SIZE];
    int64_t wide[MOST_SIZE], entries = lac_ceil_div(size, SPACING);
    double zeros[2 * MOST_SIZE] = {0};
    for (int64_t k = 0; k < entries; k++)
        narrow[k] = (int32_t)(wide[k] = size - 1 - SPACING * k);
    const void *indices = a->index == LAC_I64 ? (void *)wide : narrow;
    lac_sparse_vector_desc desc = {a->type, a->index, size, entries, indices, zeros, 0};
    return lac_sparse_vector_create(context, &desc, x);
}

static lac_status chain(lac_sparse_vector *x, lac_dense *y, lac_dense *other, const char *method,
                        lac_scalar *dot)
{
    LAC_TRY(lac_sparse_gather(other, x, method));
    LAC_TRY(lac_sparse_rotate(lac_real(0.6), lac_real(0.8), x, y, method));
    LAC_TRY(lac_sparse_dot(LAC_ADJOINT, x, y, dot, method));
    LAC_TRY(lac_sparse_axpby(lac_real(0.5), x, lac_real(-0.75), y, method));
    LAC_TRY(lac_sparse_scatter(x, other, method));
    return lac_axpy(lac_real(0.25), other, y);
}

static lac_status run(lac_context *context, lac_context *host, const lac_matrix_desc *a,
                      const char *method, outcome *result)
{
    int64_t size = lac_min(a->cols, MOST_SIZE);
    lac_sparse_vector *x = NULL;
    lac_dense *y = NULL, *other = NULL, *copy = NULL;
    lac_status status = make_x(context, a, size, &x);
    if (!status)
        status = lac_probe(context, size, 1, a->type, 1, &y);
    if (!status)
        status = lac_probe(context, size, 1, a->type, 2, &other);
    if (!status)
        status = chain(x, y, other, method, &result->dot);
    if (!status)
        status = lac_dense_on_host(host, y, &copy);
    if (!status)
        status = lac_dense_convert(copy, LAC_C128, &result->y);
    lac_release(x);
    lac_release(y);
    lac_release(other);
    lac_release(copy);
    return status;
}

/* No value on the way exceeds 4, and an element of y sees fewer than 16 roundings. The inner
 * product counts as one more row. */
static lac_verdict compare(lac_value_type type, const outcome *got, const outcome *want)
{
    int64_t size = want->y->desc.rows;
    double bound = 64 * (lac_real_type(type) == LAC_F32 ? 0x1p-23 : 0x1p-52);
    lac_verdict worst = {size, 0, hypot(got->dot.re - want->dot.re, got->dot.im - want->dot.im),
                         4 * bound * (double)(size + 1)};
    const double *a = got->y->values, *b = want->y->values;
    for (int64_t i = 0; i < size && !isnan(worst.error); i++) {
        lac_verdict each = {i, 0, hypot(a[2 * i] - b[2 * i], a[2 * i + 1] - b[2 * i + 1]), bound};
        worst = isnan(each.error) ? each : lac_worse_verdict(worst, each);
    }
    return worst;
}

lac_status lac_sparse_vector_check(const lac_matrix *a, const char *method, lac_verdict *verdict)
{
    lac_context *host = NULL;
    LAC_TRY(lac_host_context(lac_context_of(a), &host));
    outcome got = {0}, want = {0};
    lac_status status = run(lac_context_of(a), host, &a->desc, method, &got);
    if (!status)
        status = run(host, host, &a->desc, "reference", &want);
    if (!status)
        *verdict = compare(a->desc.type, &got, &want);
    lac_release(got.y);
    lac_release(want.y);
    lac_release(host);
    return status ? status : lac_verdict_status(verdict, "y");
}
