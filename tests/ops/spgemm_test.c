/* The conformance suite of sparse products. */
#include "ops/products.h"

#include <string.h>

static const test_variant *const usual = &test_variants[0];

/* alpha op(A) op(B) + beta D by every method, then again with new values. */
static void expect_general_product(lac_op op_a, lac_op op_b, test_variant variant)
{
    sample a = op_a ? sample_random(29, 41, few) : sample_random(41, 29, few);
    sample b = op_b ? sample_random(37, 29, few) : sample_random(29, 37, few);
    sample d = sample_random(41, 37, few);
    lac_matrix *ma = sample_matrix(test_context, a, variant);
    lac_matrix *mb = sample_matrix(test_context, b, variant);
    lac_matrix *md = sample_matrix(test_context, d, variant);
    double complex alpha = value_in(variant.type, CMPLX(2, -1));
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

/* 2 A B by one method, planned for `uses`. */
static lac_matrix *product_by(const char *method, int64_t uses, const lac_matrix *a,
                              const lac_matrix *b)
{
    lac_plan *plan = NULL;
    lac_matrix *c = NULL;
    OK(lac_spgemm_plan(LAC_PLAIN, LAC_PLAIN, a, b, NULL, &(lac_plan_options){method, uses}, &plan));
    OK(lac_spgemm_execute(plan, lac_real(2), lac_real(0), &c));
    lac_plan_free(plan);
    return c;
}

/* Every method agrees with the reference, planned for one use and for many. */
static void expect_product(sample a, sample b)
{
    for (int v = 0; v < 2; v++) {
        lac_matrix *ha = sample_matrix(test_host, a, test_variants[v]);
        lac_matrix *hb = sample_matrix(test_host, b, test_variants[v]);
        lac_matrix *ma = sample_matrix(test_context, a, test_variants[v]);
        lac_matrix *mb = sample_matrix(test_context, b, test_variants[v]);
        lac_matrix *reference = product_by("reference", 1, ha, hb);
        sample want = sample_from(reference);
        FOR_EACH_METHOD (method, "spgemm") {
            lac_matrix *c = product_by(method, strcmp(method, "auto") == 0, ma, mb);
            expect_result(c, want, method);
            lac_matrix_free(c);
        }
        FREE_MATRICES(ha, hb, ma, mb, reference);
    }
}

static int64_t skewed(int64_t row)
{
    return row % 23 == 5 ? ((int64_t)3 << row / 23) + row % 3 : test_below(4);
}

static int64_t twenty(int64_t row)
{
    return 17 + row % 7;
}

static int64_t mostly_empty(int64_t row)
{
    return row % 500 == 7 ? 3 : 0;
}

/* Drops the middle entry of a few rows. */
static sample dented(sample a)
{
    int64_t kept = 0;
    for (int64_t i = 0, first = 0; i < a.rows; i++) {
        int64_t last = a.offsets[i + 1];
        for (int64_t k = first; k < last; k++)
            if (i % 53 != 20 || k != (first + last) / 2)
                a.columns[kept++] = a.columns[k];
        first = last;
        a.offsets[i + 1] = kept;
    }
    a.entries = kept;
    return a;
}

DEVICE_TEST(like_rows_share_their_analysis)
{
    sample stencil = sample_stencil(23, 1, false), blocks = sample_stencil(5, 3, false);
    sample large_blocks = sample_stencil(3, 22, false);
    expect_product(stencil, stencil);
    expect_product(stencil, dented(sample_stencil(23, 1, false)));
    expect_product(blocks, blocks);
    expect_product(dented(sample_stencil(5, 3, false)), blocks);
    expect_product(sample_random(9, large_blocks.rows, twenty), large_blocks);
    expect_product(stencil, sample_random(stencil.cols, 9, mostly_empty));
}

static int64_t three(int64_t row)
{
    return row % 5 ? 3 : 0;
}

static int64_t seven(int64_t row)
{
    return 7 - row % 8 / 7;
}

DEVICE_TEST(tiny_rows_are_merged)
{
    expect_product(sample_random(150, 90, three), sample_random(90, 500, three));
    expect_product(sample_random(150, 90, seven), sample_random(90, 500, seven));
}

DEVICE_TEST(rows_of_every_length_multiply)
{
    expect_product(sample_random(190, 200, skewed), sample_random(200, 3000, skewed));
    expect_product(sample_random(60, 50, twenty), sample_random(50, 2000, twenty));
    expect_product(sample_random(60, 40, twenty), sample_random(40, 90, twenty));
    expect_product(sample_random(1600, 30, mostly_empty), sample_random(30, 30, few));
    expect_product(sample_random(200, 700, skewed), sample_random(700, 5, few));
}

static int64_t two_long_rows(int64_t row)
{
    return row % 4 == 1 ? 900 : row;
}

DEVICE_TEST(long_rows_go_piece_by_piece)
{
    expect_product(sample_random(7, 1200, two_long_rows), sample_random(1200, 4000, few));
    expect_product(sample_random(7, 7, twenty), sample_random(7, 3000, two_long_rows));
    expect_product(sample_random(3, 1200, two_long_rows), sample_random(1200, 400000, few));
}

DEVICE_TEST(wide_products_go_window_by_window)
{
    expect_product(sample_random(120, 200, skewed), sample_random(200, 400000, skewed));
    expect_product(sample_random(40, 30, twenty), sample_random(30, 400000, twenty));
}

DEVICE_TEST(memory_does_not_grow_with_the_width)
{
    const int64_t far = (int64_t)1 << 40;
    sample a = sample_of(2, 2, (double[]){1, 2, 0, 3});
    sample b = {2,
                far,
                3,
                (int64_t[]){0, 2, 3},
                (int64_t[]){5, far - 1, far - 1},
                (double complex[]){1, 2, 4}};
    sample want = {2, far, 3, b.offsets, b.columns, (double complex[]){2, 20, 24}};
    test_variant wide = test_variants[1];
    lac_matrix *ma = sample_matrix(test_context, a, wide),
               *mb = sample_matrix(test_context, b, wide);
    lac_matrix *c = product_by("auto", 1, ma, mb);
    expect_result(c, want, "auto");
    FREE_MATRICES(ma, mb, c);
}

DEVICE_TEST(empty_and_single_shapes_multiply)
{
    const int64_t shapes[][3] = {{0, 0, 0}, {0, 4, 3}, {4, 0, 3}, {4, 3, 0}, {1, 9, 1}, {9, 1, 9}};
    for (size_t i = 0; i < sizeof shapes / sizeof shapes[0]; i++) {
        const int64_t *n = shapes[i];
        expect_product(sample_random(n[0], n[1], n[1] ? twenty : none),
                       sample_random(n[1], n[2], n[2] ? twenty : none));
    }
    expect_product(sample_random(5, 6, none), sample_random(6, 7, few));
    expect_product(sample_of(1, 2, (double[]){1, 0}), sample_of(2, 1, (double[]){0, 1}));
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

static int64_t sixty(int64_t row)
{
    (void)row;
    return 60;
}

DEVICE_TEST(every_run_gives_the_same_bits)
{
    sample a = sample_random(100, 100, sixty);
    for (int64_t k = 0; k < a.entries; k++)
        a.values[k] = test_uniform();
    lac_matrix *m = sample_matrix(test_context, a, *usual);
    sample want[2];
    for (int run = 0; run < 8; run++) {
        lac_matrix *c = product_by("auto", run % 2, m, m);
        if (run < 2)
            want[run] = sample_from(c);
        expect_result(c, want[run % 2], "again");
        lac_matrix_free(c);
    }
    lac_matrix_free(m);
}

DEVICE_TEST(workspace_is_smaller_than_the_result)
{
    const sample samples[] = {sample_random(150, 150, sixty), sample_stencil(30, 1, false)};
    for (int i = 0; i < 2; i++) {
        lac_matrix *m = sample_matrix(test_context, samples[i], *usual), *c = NULL;
        lac_plan *plan = NULL;
        OK(lac_spgemm_plan(LAC_PLAIN, LAC_PLAIN, m, m, NULL, NULL, &plan));
        OK(lac_spgemm_execute(plan, lac_real(1), lac_real(0), &c));
        ck_assert_int_le(lac_plan_bytes(plan), lac_matrix_bytes(c));
        lac_plan_free(plan);
        FREE_MATRICES(m, c);
    }
}

/* A rows × cols matrix whose row i holds `length` ones from column `step` i on. */
static sample ones(int64_t rows, int64_t cols, int64_t length, int64_t step)
{
    sample a = {rows,
                cols,
                rows * length,
                test_alloc(rows + 1, sizeof(int64_t)),
                test_alloc(rows * length, sizeof(int64_t)),
                test_alloc(rows * length, sizeof(double complex))};
    for (int64_t k = 0; k < a.entries; k++) {
        a.offsets[k / length + 1] = k + 1;
        a.columns[k] = k / length * step + k % length;
        a.values[k] = 1;
    }
    return a;
}

TEST(more_than_four_million_rows_multiply)
{
    const int64_t n = 4194304 + 5;
    lac_matrix *a = sample_matrix(test_context, ones(n, n, 1, 1), *usual);
    lac_matrix *c = product_by("auto", 1, a, a);
    lac_matrix_desc d = lac_matrix_describe(c);
    ck_assert_int_eq(d.entries, n);
    for (int64_t k = 0; k < n; k++)
        EXPECT(((const int32_t *)d.columns)[k] == k && ((const double *)d.values)[k] == 2,
               "entry %ld", k);
    FREE_MATRICES(a, c);
}

DEVICE_TEST(overflow_is_refused_before_allocating)
{
    const int64_t n = 46341; /* n² > 2³¹ */
    lac_matrix *column = sample_matrix(test_context, ones(n, 1, 1, 0), *usual);
    lac_matrix *row = sample_matrix(test_context, ones(1, n, n, 0), *usual), *c = NULL;
    FOR_EACH_METHOD (method, "spgemm") {
        lac_plan *plan = NULL;
        if (strcmp(method, "reference") != 0)
            FAILS(lac_spgemm_plan(LAC_PLAIN, LAC_PLAIN, column, row, NULL, BY(method), &plan),
                  LAC_ERROR_OVERFLOW, "64-bit");
        ck_assert_ptr_null(plan);
    }
    OK(lac_spgemm(LAC_PLAIN, LAC_PLAIN, lac_real(1), row, column, lac_real(0), NULL, &c));
    expect_result(c, sample_of(1, 1, (double[]){(double)n}), "inner product");
    FREE_MATRICES(column, row, c);
}

TEST(a_result_beyond_memory_is_refused)
{
    const int64_t n = 400000;
    test_variant wide = {LAC_C128, LAC_I64};
    lac_matrix *column = sample_matrix(test_context, ones(n, 1, 1, 0), wide), *c = column;
    FAILS(lac_spgemm(LAC_PLAIN, LAC_TRANSPOSE, lac_real(1), column, column, lac_real(0), NULL, &c),
          LAC_ERROR_MEMORY, "160000000000 entries");
    ck_assert_ptr_null(c);
    lac_matrix_free(column);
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
