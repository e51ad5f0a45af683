/* The conformance suite of sparse products. */
#include "ops/products.h"

/* alpha op(A) op(B) + beta D by every method, then again with new values. */
static void expect_general_product(lac_op op_a, lac_op op_b, test_variant variant)
{
    sample a = op_a ? sample_random(29, 41, few) : sample_random(41, 29, few);
    sample b = op_b ? sample_random(37, 29, few) : sample_random(29, 37, few);
    sample d = sample_random(41, 37, few);
    lac_matrix *ma = sample_matrix(test_context, a, variant);
    lac_matrix *mb = sample_matrix(test_context, b, variant);
    lac_matrix *md = sample_matrix(test_context, d, variant);
    double complex alpha = value_in(variant.type, 2 - I);
    FOR_EACH_METHOD (method, "spgemm") {
        lac_plan *plan = NULL;
        lac_matrix *c = NULL;
        OK(lac_spgemm_plan(op_a, op_b, ma, mb, md, BY(method), &plan));
        for (int turn = 0; turn < 2; turn++) {
            OK(lac_spgemm_execute(plan, scalar_of(alpha), lac_real(-0.5), &c));
            table product =
                table_product(table_of(a, op_a, variant.type), table_of(b, op_b, variant.type));
            expect_table(c, table_sum(alpha, product, -0.5, table_of(d, LAC_PLAIN, variant.type)),
                         method);
            renew_values(turn ? &d : &a, turn ? md : ma);
            renew_values(&b, mb);
        }
        lac_plan_free(plan);
        lac_matrix_free(c);
    }
    FREE_MATRICES(ma, mb, md);
}

DEVICE_TEST(every_variant_multiplies_and_reuses_its_pattern)
{
    for (int v = 0; v < test_variant_count; v++) {
        expect_general_product(LAC_PLAIN, LAC_PLAIN, test_variants[v]);
        expect_general_product(LAC_ADJOINT, LAC_TRANSPOSE, test_variants[v]);
    }
}

DEVICE_TEST(triple_products_follow_new_values)
{
    for (int v = 0; v < test_variant_count; v++) {
        lac_value_type type = test_variants[v].type;
        lac_op op = v % 4 == 3 ? LAC_TRANSPOSE : LAC_ADJOINT;
        sample a = sample_stencil(7, 1, false), p = sample_random(49, 13, few);
        lac_matrix *ma = sample_matrix(test_context, a, test_variants[v]);
        lac_matrix *mp = sample_matrix(test_context, p, test_variants[v]);
        FOR_EACH_METHOD (method, "ptap") {
            lac_plan *plan = NULL;
            lac_matrix *c = NULL;
            OK(lac_ptap_plan(op, ma, mp, BY(method), &plan));
            for (int turn = 0; turn < 2; turn++) {
                renew_values(turn ? &p : &a, turn ? mp : ma);
                OK(lac_ptap_execute(plan, &c));
                table ap =
                    table_product(table_of(a, LAC_PLAIN, type), table_of(p, LAC_PLAIN, type));
                expect_table(c, table_product(table_of(p, op, type), ap), method);
            }
            lac_plan_free(plan);
            lac_matrix_free(c);
        }
        FREE_MATRICES(ma, mp);
    }
}

DEVICE_TEST(entries_that_cancel_stay_and_zero_beta_hides_nan)
{
    lac_matrix *a = sample_matrix(test_context, sample_of(1, 2, (double[]){1, -1}), *usual);
    lac_matrix *b = sample_matrix(test_context, sample_of(2, 2, (double[]){3, 0, 3, 0}), *usual);
    lac_matrix *d = sample_matrix(test_context, sample_of(1, 2, (double[]){NAN, NAN}), *usual);
    sample want = {1, 2, 2, (int64_t[]){0, 2}, (int64_t[]){0, 1}, (double complex[]){0, 0}};
    lac_matrix *c = NULL;
    OK(lac_spgemm(LAC_PLAIN, LAC_PLAIN, lac_real(1), a, b, lac_real(0), d, &c));
    expect_result(c, want, "auto");
    FREE_MATRICES(a, b, c, d);
}

DEVICE_TEST(operands_may_differ_in_format_and_index)
{
    sample a = sample_stencil(4, 2, false);
    lac_matrix *csr = sample_matrix(test_context, a, *usual), *wide = NULL;
    table want =
        table_product(table_of(a, LAC_PLAIN, LAC_F64), table_of(a, LAC_TRANSPOSE, LAC_F64));
    for (int format = 0; format < LAC_FORMATS; format++) {
        lac_matrix *other = NULL, *c = NULL;
        OK(lac_matrix_convert(csr, &(lac_convert_options){.format = format, .block_size = 2},
                              &other));
        OK(lac_spgemm(LAC_PLAIN, LAC_TRANSPOSE, lac_real(1), other, other, lac_real(0), NULL, &c));
        expect_table(c, want, lac_format_name(format));
        FREE_MATRICES(other, c);
    }
    lac_matrix *narrow = sample_matrix(test_context, a, (test_variant){LAC_C64, LAC_I32});
    lac_matrix *c = NULL;
    wide = sample_matrix(test_context, a, (test_variant){LAC_C64, LAC_I64});
    OK(lac_spgemm(LAC_PLAIN, LAC_PLAIN, lac_real(1), narrow, wide, lac_real(0), NULL, &c));
    ck_assert_int_eq(lac_matrix_describe(c).index, LAC_I64);
    table t = table_of(a, LAC_PLAIN, LAC_C64);
    expect_table(c, table_product(t, t), "mixed");
    FREE_MATRICES(csr, narrow, wide, c);
}

DEVICE_TEST(wrapped_unsorted_values_are_never_stale)
{
    lac_matrix_desc desc = {.type = LAC_F64,
                            .index = LAC_I32,
                            .rows = 2,
                            .cols = 2,
                            .entries = 4,
                            .offsets = (int32_t[]){0, 3, 4},
                            .columns = (int32_t[]){1, 0, 1, 1},
                            .values = (double[]){1, 2, 3, 5}};
    lac_matrix *owner = NULL, *wrapped = NULL;
    OK(lac_matrix_create(test_context, &desc, &owner));
    desc = lac_matrix_describe(owner);
    OK(lac_matrix_wrap(test_context, &desc, &wrapped));
    FOR_EACH_METHOD (method, "spgemm") {
        lac_plan *plan = NULL;
        lac_matrix *c = NULL;
        OK(lac_spgemm_plan(LAC_PLAIN, LAC_PLAIN, wrapped, wrapped, NULL, BY(method), &plan));
        OK(lac_matrix_set_values(owner, (double[]){1, 1, 1, 3}));
        OK(lac_spgemm_execute(plan, lac_real(1), lac_real(0), &c));
        expect_result(c, sample_of(2, 2, (double[]){1, 8, 0, 9}), method);
        OK(lac_matrix_set_values(owner, (double[]){1, 2, 3, 5}));
        OK(lac_spgemm_execute(plan, lac_real(1), lac_real(0), &c));
        expect_result(c, sample_of(2, 2, (double[]){4, 28, 0, 25}), method);
        lac_plan_free(plan);
        lac_matrix_free(c);
    }
    FREE_MATRICES(owner, wrapped);
}

DEVICE_TEST(a_plan_writes_any_matrix_with_its_pattern)
{
    sample a = sample_stencil(4, 1, false);
    table t = table_of(a, LAC_PLAIN, LAC_F64), square = table_product(t, t);
    lac_matrix *m = sample_matrix(test_context, a, *usual), *first = NULL, *second = NULL;
    lac_dense *three = sample_dense(test_context, 1, 1, LAC_F64, (double complex[]){3});
    lac_plan *plan = NULL, *update = NULL;
    OK(lac_spgemm_plan(LAC_PLAIN, LAC_PLAIN, m, m, NULL, NULL, &plan));
    OK(lac_spgemm_execute(plan, lac_real(1), lac_real(0), &first));
    OK(lac_spgemm_execute(plan, lac_real(2), lac_real(0), &second));
    expect_table(first, square, "first");
    OK(lac_spgemm_execute(plan, lac_scalar_at(three), lac_real(0), &first));
    expect_table(first, table_sum(3, square, 0, square), "first again");
    expect_table(second, table_sum(2, square, 0, square), "second");

    OK(lac_spgemm_plan(LAC_PLAIN, LAC_PLAIN, m, m, second, NULL, &update));
    OK(lac_spgemm_execute(update, lac_real(1), lac_scalar_at(three), &second));
    expect_table(second, table_sum(7, square, 0, square), "in place");

    lac_matrix *other = sample_matrix(test_context, a, *usual), *before = other;
    FAILS(lac_spgemm_execute(plan, lac_real(1), lac_real(0), &other), LAC_ERROR_SHAPE, "pattern");
    FAILS(lac_spgemm_execute(plan, lac_real(1), lac_real(0), &m), LAC_ERROR_ARGUMENT, "overwrite");
    ck_assert_ptr_eq(other, before);
    expect_table(other, t, "refused");
    lac_plan_free(plan);
    lac_plan_free(update);
    lac_dense_free(three);
    FREE_MATRICES(m, first, second, other);
}

DEVICE_TEST(a_plan_writes_the_callers_arrays_on_its_own_stream)
{
    sample a = sample_stencil(4, 1, false);
    table t = table_of(a, LAC_PLAIN, LAC_F64);
    lac_matrix *m = sample_matrix(test_context, a, *usual), *wrapped = NULL, *fresh = NULL;
    lac_matrix *owner = product_by("auto", 1, m, m);
    lac_matrix_desc desc = lac_matrix_describe(owner);
    lac_plan *plan = NULL;
    lac_stream *stream = NULL;
    OK(lac_matrix_wrap(test_context, &desc, &wrapped));
    OK(lac_spgemm_plan(LAC_PLAIN, LAC_PLAIN, m, m, NULL, NULL, &plan));
    OK(lac_stream_create(test_context, &stream));
    OK(lac_plan_set_stream(plan, stream));
    OK(lac_spgemm_execute(plan, lac_real(1), lac_real(0), &wrapped));
    OK(lac_stream_wait(stream));
    expect_table(owner, table_product(t, t), "wrapped");
    FREE_MATRICES(owner, wrapped);
    OK(lac_spgemm_execute(plan, lac_real(1), lac_real(0), &fresh));
    OK(lac_stream_wait(stream));
    expect_table(fresh, table_product(t, t), "after the arrays have gone");
    lac_stream_free(stream);
    lac_plan_free(plan);
    FREE_MATRICES(m, fresh);
}

DEVICE_TEST(a_plan_follows_a_new_pattern)
{
    sample a = sample_stencil(4, 1, false);
    lac_matrix *m = sample_matrix(test_context, a, *usual), *c = NULL, *fresh = NULL;
    lac_plan *plan = NULL;
    OK(lac_spgemm_plan(LAC_PLAIN, LAC_PLAIN, m, m, NULL, NULL, &plan));
    OK(lac_spgemm_execute(plan, lac_real(1), lac_real(0), &c));
    OK(lac_matrix_set_attributes(m, (lac_attributes){.kind = LAC_TRIANGULAR}));
    FAILS(lac_spgemm_execute(plan, lac_real(1), lac_real(0), &c), LAC_ERROR_SHAPE, "pass NULL");
    OK(lac_spgemm_execute(plan, lac_real(1), lac_real(0), &fresh));
    table lower = table_of(a, LAC_PLAIN, LAC_F64);
    for (int64_t at = 0; at < lower.rows * lower.cols; at++)
        lower.values[at] *= lower.stored[at] &= at % lower.cols <= at / lower.cols;
    expect_table(fresh, table_product(lower, lower), "lower");
    lac_plan_free(plan);
    FREE_MATRICES(m, c, fresh);
}

TEST(bad_arguments_are_refused)
{
    lac_matrix *a = sample_matrix(test_context, sample_random(3, 4, few), *usual), *c = NULL;
    lac_matrix *single = sample_matrix(test_context, sample_random(4, 3, few), test_variants[2]);
    const lac_scalar one = lac_real(1);
    lac_plan *plan = NULL;
    FAILS(lac_spgemm(0, 0, one, a, a, one, NULL, &c), LAC_ERROR_SHAPE,
          "3×4 matrix cannot multiply");
    FAILS(lac_spgemm(0, LAC_TRANSPOSE, one, a, a, one, a, &c), LAC_ERROR_SHAPE, "added to a 3×3");
    FAILS(lac_spgemm(0, 0, one, a, single, one, NULL, &c), LAC_ERROR_ARGUMENT, "one type");
    FAILS(lac_spgemm(0, 0, one, a, NULL, one, NULL, &c), LAC_ERROR_ARGUMENT, "b is NULL");
    FAILS(lac_spgemm(0, LAC_ADJOINT, lac_complex(0, 1), a, a, one, NULL, &c), LAC_ERROR_ARGUMENT,
          "alpha is complex");
    FAILS(lac_ptap(LAC_PLAIN, a, a, &c), LAC_ERROR_ARGUMENT, "LAC_TRANSPOSE");
    FAILS(lac_ptap(LAC_TRANSPOSE, a, single, &c), LAC_ERROR_SHAPE, "cannot multiply");
    c = a;
    plan = (lac_plan *)a;
    FAILS(lac_ptap(LAC_TRANSPOSE, NULL, a, &c), LAC_ERROR_ARGUMENT, "a is NULL");
    FAILS(lac_ptap_plan(LAC_TRANSPOSE, NULL, a, NULL, &plan), LAC_ERROR_ARGUMENT, "a is NULL");
    EXPECT(!c && !plan, "a failure left its output set");
    OK(lac_transpose_plan(LAC_TRANSPOSE, a, NULL, &plan));
    FAILS(lac_spgemm_execute(plan, one, one, &c), LAC_ERROR_ARGUMENT, "plan is for transpose");
    ck_assert_ptr_null(c);
    lac_plan_free(plan);
    FREE_MATRICES(a, single);
}

DEVICE_TEST(validation_covers_each_operation)
{
    const char *operations[] = {"spgemm", "ptap", "add", "transpose"};
    sample a = sample_random(50, 50, few);
    for (int64_t k = 0; k < a.entries; k++)
        a.values[k] = test_uniform();
    lac_matrix *m = sample_matrix(test_context, a, *usual);
    for (int i = 0; i < 4; i++)
        OK(lac_validate(m, &(lac_validate_options){.operation = operations[i]}));
    lac_matrix_free(m);
}

static lac_matrix *template_matrix;

static lac_status multiply_twice(lac_context *context)
{
    lac_matrix *a = NULL, *c = NULL, *second = NULL, *triple = NULL;
    lac_plan *plan = NULL;
    lac_status status = lac_matrix_copy(context, template_matrix, &a);
    if (!status)
        status = lac_spgemm_plan(LAC_PLAIN, LAC_PLAIN, a, a, a, NULL, &plan);
    if (!status)
        status = lac_spgemm_execute(plan, lac_real(1), lac_real(1), &c);
    if (!status)
        status = lac_spgemm_execute(plan, lac_real(1), lac_real(1), &second);
    if (!status)
        status = lac_ptap(LAC_TRANSPOSE, a, a, &triple);
    lac_plan_free(plan);
    FREE_MATRICES(a, c, second, triple);
    return status;
}

DEVICE_TEST(products_survive_allocation_failures)
{
    template_matrix = sample_matrix(test_host, sample_stencil(2, 3, false), *usual);
    test_allocation_failures(multiply_twice);
    lac_matrix_free(template_matrix);
}
