#include "core/util.h"
#include "support/sample.h"

#include <math.h>

enum { SIZE = 701, ENTRIES = 300, STRIDE = 97 };

/* A sparse and a dense vector, and what they should hold. */
typedef struct {
    test_variant variant;
    int64_t entries;
    lac_sparse_vector *x;
    lac_dense *y;
    double complex *xs, *ys;
} pair;

static double complex *partner(const pair *p, int64_t k)
{
    return &p->ys[k * STRIDE % SIZE];
}

static pair make_pair(test_variant variant, int64_t entries, int base)
{
    pair p = {variant, entries, .xs = sample_values(entries), .ys = sample_values(SIZE)};
    int64_t *indices = test_alloc(entries, sizeof *indices);
    for (int64_t k = 0; k < entries; k++) {
        indices[k] = k * STRIDE % SIZE + base;
        p.xs[k] = value_in(variant.type, p.xs[k]);
    }
    for (int64_t i = 0; i < SIZE; i++)
        p.ys[i] = value_in(variant.type, p.ys[i]);
    lac_sparse_vector_desc desc = {variant.type,
                                   variant.index,
                                   SIZE,
                                   entries,
                                   indices_as(variant.index, indices, entries),
                                   values_as(variant.type, p.xs, entries),
                                   base};
    OK(lac_sparse_vector_create(test_context, &desc, &p.x));
    p.y = sample_dense(test_context, SIZE, 1, variant.type, p.ys);
    return p;
}

static void expect_pair(const pair *p, const char *step, const char *method)
{
    lac_dense *spread = NULL;
    OK(lac_sparse_vector_to_dense(p->x, &spread));
    const double complex *xs = dense_values(spread), *ys = dense_values(p->y);
    for (int64_t k = 0; k < p->entries; k++)
        EXPECT(cabs(xs[k * STRIDE % SIZE] - p->xs[k]) < 1e-4, "%s by %s: x[%ld]", step, method, k);
    for (int64_t i = 0; i < SIZE; i++)
        EXPECT(cabs(ys[i] - p->ys[i]) < 1e-4, "%s by %s: y[%ld]", step, method, i);
    lac_dense_free(spread);
}

static void expect_dots(const pair *p, const char *method)
{
    for (lac_op op = LAC_PLAIN; op <= LAC_ADJOINT; op++) {
        double complex want = 0;
        for (int64_t k = 0; k < p->entries; k++)
            want += (op == LAC_ADJOINT ? conj(p->xs[k]) : p->xs[k]) * *partner(p, k);
        lac_scalar got;
        OK(lac_sparse_dot(op, p->x, p->y, &got, method));
        EXPECT(cabs(got.re + got.im * I - want) < 1e-2, "dot by %s", method);
    }
}

static void run_all(pair p, const char *method)
{
    expect_dots(&p, method);
    OK(lac_sparse_rotate(lac_real(0.5), lac_real(0.25), p.x, p.y, method));
    for (int64_t k = 0; k < p.entries; k++) {
        double complex x = p.xs[k], y = *partner(&p, k);
        p.xs[k] = 0.5 * x + 0.25 * y;
        *partner(&p, k) = 0.5 * y - 0.25 * x;
    }
    expect_pair(&p, "rotation", method);

    double complex alpha = value_in(p.variant.type, 2 + I);
    OK(lac_sparse_axpby(lac_complex(2, cimag(alpha)), p.x, lac_real(-1), p.y, method));
    OK(lac_sparse_gather(p.y, p.x, method));
    for (int64_t i = 0; i < SIZE; i++)
        p.ys[i] = -p.ys[i];
    for (int64_t k = 0; k < p.entries; k++)
        p.xs[k] = *partner(&p, k) += alpha * p.xs[k];
    expect_pair(&p, "axpby and gather", method);

    OK(lac_dense_fill(p.y, lac_real(NAN)));
    OK(lac_sparse_axpby(lac_real(3), p.x, lac_real(0), p.y, method));
    OK(lac_sparse_scatter(p.x, p.y, method));
    p.ys = test_alloc(SIZE, sizeof *p.ys);
    for (int64_t k = 0; k < p.entries; k++)
        *partner(&p, k) = p.xs[k];
    expect_pair(&p, "beta 0 and scatter", method);
    lac_sparse_vector_free(p.x);
    lac_dense_free(p.y);
}

DEVICE_TEST(sparse_vector_operations_agree_with_plain_loops)
{
    FOR_EACH_METHOD (method, "sparse-vector") {
        run_all(make_pair(test_variants[0], 0, 0), method);
        for (int v = 0; v < test_variant_count; v++)
            run_all(make_pair(test_variants[v], ENTRIES, v % 2), method);
    }
}

DEVICE_TEST(sparse_vector_operations_validate_and_check_their_operands)
{
    pair p = make_pair(test_variants[0], ENTRIES, 0);
    lac_dense *shorter = sample_dense(test_context, SIZE - 1, 1, p.variant.type, p.ys);
    FAILS(lac_sparse_scatter(p.x, shorter, NULL), LAC_ERROR_SHAPE, "y is 700");
    FAILS(lac_sparse_gather(p.y, p.x, "other"), LAC_ERROR_UNAVAILABLE, "portable");
    FAILS(lac_sparse_gather(NULL, p.x, NULL), LAC_ERROR_ARGUMENT, "NULL");
    lac_matrix *a = sample_matrix(test_context, sample_stencil(5, 1, true), p.variant);
    OK(lac_validate(a, &(lac_validate_options){.operation = "sparse-vector"}));
    lac_matrix_free(a);
    lac_dense_free(shorter);
    lac_sparse_vector_free(p.x);
    lac_dense_free(p.y);
}
