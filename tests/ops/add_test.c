/* The conformance suite of sums and transposes. */
#include "ops/products.h"

#include <string.h>

/* Whether the plan was made. cuSPARSE adds and transposes with 32-bit indices only. */
static bool planned(lac_status status, const char *method, test_variant variant)
{
    bool excused = strcmp(method, "cusparse") == 0 && variant.index == LAC_I64;
    EXPECT(!status || (status == LAC_ERROR_UNAVAILABLE && excused), "%s: %s", method,
           lac_last_error());
    return !status;
}

static void expect_sum(sample a, lac_op op, sample b, test_variant variant)
{
    lac_value_type type = variant.type;
    lac_matrix *ma = sample_matrix(test_context, a, variant);
    lac_matrix *mb = sample_matrix(test_context, b, variant);
    double complex alpha = value_in(type, 2 - I);
    FOR_EACH_METHOD (method, "add") {
        lac_plan *plan = NULL;
        lac_matrix *c = NULL;
        if (!planned(lac_add_plan(LAC_PLAIN, op, ma, mb, BY(method), &plan), method, variant))
            continue;
        for (int beta = -1; beta <= 0; beta++) {
            renew_values(&b, mb);
            OK(lac_add_execute(plan, scalar_of(alpha), lac_real(beta), &c));
            table want =
                table_sum(alpha, table_of(a, LAC_PLAIN, type), beta, table_of(b, op, type));
            expect_table(c, want, method);
        }
        lac_plan_free(plan);
        lac_matrix_free(c);
    }
    FREE_MATRICES(ma, mb);
}

static void expect_transpose(sample a, lac_op op, test_variant variant)
{
    lac_matrix *m = sample_matrix(test_context, a, variant);
    FOR_EACH_METHOD (method, "transpose") {
        lac_plan *plan = NULL;
        lac_matrix *c = NULL;
        if (!planned(lac_transpose_plan(op, m, BY(method), &plan), method, variant))
            continue;
        for (int turn = 0; turn < 2; turn++) {
            OK(lac_transpose_execute(plan, &c));
            expect_table(c, table_of(a, op, variant.type), method);
            renew_values(&a, m);
        }
        lac_plan_free(plan);
        lac_matrix_free(c);
    }
    lac_matrix *once = NULL;
    OK(lac_transpose(op, m, &once));
    expect_table(once, table_of(a, op, variant.type), "one call");
    FREE_MATRICES(m, once);
}

static int64_t many(int64_t row)
{
    return row % 5 ? test_below(150) : 0;
}

DEVICE_TEST(every_variant_adds)
{
    for (int v = 0; v < test_variant_count; v++) {
        expect_sum(sample_random(31, 17, few), LAC_ADJOINT, sample_random(17, 31, few),
                   test_variants[v]);
        expect_sum(sample_random(11, 200, many), LAC_PLAIN, sample_random(11, 200, many),
                   test_variants[v]);
    }
}

DEVICE_TEST(every_variant_transposes)
{
    for (int v = 0; v < test_variant_count; v++) {
        expect_transpose(sample_random(31, 17, few), LAC_ADJOINT, test_variants[v]);
        expect_transpose(sample_random(11, 200, many), LAC_TRANSPOSE, test_variants[v]);
    }
}

DEVICE_TEST(empty_shapes_add_and_transpose)
{
    const int64_t shapes[][2] = {{0, 0}, {0, 3}, {3, 0}, {3, 4}};
    for (int i = 0; i < 4; i++) {
        sample empty = sample_random(shapes[i][0], shapes[i][1], none);
        expect_sum(empty, LAC_PLAIN, empty, test_variants[0]);
        expect_transpose(empty, LAC_TRANSPOSE, test_variants[0]);
    }
    expect_sum(sample_random(9, 9, none), LAC_PLAIN, sample_random(9, 9, few), test_variants[0]);
    expect_sum(sample_random(9, 9, few), LAC_PLAIN, sample_random(9, 9, none), test_variants[0]);
}

DEVICE_TEST(a_sum_may_overwrite_its_term)
{
    lac_matrix *b =
        sample_matrix(test_context, sample_of(1, 3, (double[]){0, 5, 0}), *test_variants);
    FOR_EACH_METHOD (method, "add") {
        sample a = sample_of(1, 3, (double[]){1, 2, 3});
        lac_matrix *c = sample_matrix(test_context, a, *test_variants);
        lac_plan *plan = NULL;
        OK(lac_add_plan(LAC_PLAIN, LAC_PLAIN, c, b, BY(method), &plan));
        OK(lac_add_execute(plan, lac_real(2), lac_real(1), &c));
        OK(lac_add_execute(plan, lac_real(2), lac_real(1), &c));
        expect_result(c, sample_of(1, 3, (double[]){4, 23, 12}), method);
        lac_plan_free(plan);
        lac_matrix_free(c);
    }
    lac_matrix_free(b);
}

TEST(sums_of_other_shapes_are_refused)
{
    lac_matrix *a = sample_matrix(test_context, sample_random(3, 4, few), *test_variants), *c = a;
    FAILS(lac_add(LAC_PLAIN, LAC_TRANSPOSE, lac_real(1), a, lac_real(1), a, &c), LAC_ERROR_SHAPE,
          "4×3 matrix cannot be added to a 3×4");
    ck_assert_ptr_null(c);
    FAILS(lac_transpose(LAC_PLAIN, a, &c), LAC_ERROR_ARGUMENT, "LAC_TRANSPOSE");
    lac_matrix_free(a);
}

static lac_matrix *template_matrix;

static lac_status add_transpose(lac_context *context)
{
    lac_matrix *a = NULL, *transpose = NULL, *c = NULL;
    lac_status status = lac_matrix_copy(context, template_matrix, &a);
    if (!status)
        status = lac_transpose(LAC_TRANSPOSE, a, &transpose);
    if (!status)
        status = lac_add(LAC_PLAIN, LAC_TRANSPOSE, lac_real(1), a, lac_real(1), transpose, &c);
    FREE_MATRICES(a, transpose, c);
    return status;
}

DEVICE_TEST(sums_survive_allocation_failures)
{
    template_matrix = sample_matrix(test_host, sample_random(9, 9, few), *test_variants);
    test_allocation_failures(add_transpose);
    lac_matrix_free(template_matrix);
}
