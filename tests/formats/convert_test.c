#include "core/util.h"
#include "support/entries.h"

#include <math.h>
#include <string.h>

static int64_t ragged(int64_t row)
{
    return row % 11 == 3 ? 1000 : test_below(3) * test_below(5);
}

static lac_convert_options random_options(int format)
{
    return (lac_convert_options){(lac_format)format,
                                 .offset_index = test_below(2) ? LAC_I64 : LAC_INDEX_AUTO,
                                 .attributes = {.base = (int)test_below(2)},
                                 .block_size = test_below(5),
                                 .column_major_blocks = test_below(2),
                                 .slice_size = test_below(7),
                                 .split = (lac_hyb_split)test_below(3),
                                 .width = test_below(6)};
}

static void through_every_pair(sample a, test_variant variant)
{
    lac_matrix *csr = sample_matrix(test_context, a, variant);
    sample expected[] = {a, sample_transposed(a, false), sample_transposed(a, true)};
    for (int first = 0; first < LAC_FORMATS; first++) {
        lac_matrix *from = converted(csr, random_options(first));
        for (int second = 0; second < LAC_FORMATS; second++) {
            lac_convert_options options = random_options(second);
            options.op = (lac_op)test_below(3);
            options.drop = lac_matrix_describe(from).block_size > 0;
            lac_matrix *to = converted(from, options);
            expect_entries(to, expected[options.op]);
            lac_matrix_free(to);
        }
        lac_matrix_free(from);
    }
    lac_matrix_free(csr);
}

DEVICE_TEST(every_pair_of_formats_keeps_the_entries)
{
    for (int v = 0; v < test_variant_count; v++)
        through_every_pair(sample_random(30 + test_below(40), 100 + test_below(40), ragged),
                           test_variants[v]);
    through_every_pair(sample_stencil(5, 3, false), test_variants[0]);
}

static int64_t empty(int64_t row)
{
    (void)row;
    return 0;
}

DEVICE_TEST(empty_and_thin_shapes_convert)
{
    const int64_t shapes[][2] = {{0, 0}, {0, 5}, {5, 0}, {9, 1}};
    for (size_t i = 0; i < LAC_COUNT(shapes); i++)
        through_every_pair(sample_random(shapes[i][0], shapes[i][1], ragged), test_variants[0]);
    through_every_pair(sample_random(4, 7, empty), test_variants[0]);
}

static double complex *as_dense(sample a)
{
    double complex *dense = test_alloc(a.rows * a.cols, sizeof *dense);
    for (int64_t row = 0; row < a.rows; row++)
        for (int64_t k = a.offsets[row]; k < a.offsets[row + 1]; k++)
            dense[row * a.cols + a.columns[k]] = a.values[k];
    return dense;
}

static double complex meaning(const double complex *stored, int64_t n, lac_attributes t, int64_t i,
                              int64_t j)
{
    if (i == j)
        return t.unit_diagonal           ? 1
               : t.kind == LAC_HERMITIAN ? creal(stored[i * n + i])
                                         : stored[i * n + i];
    if (t.kind == LAC_GENERAL || (j < i) == (t.triangle == LAC_LOWER))
        return stored[i * n + j];
    return t.kind == LAC_TRIANGULAR  ? 0
           : t.kind == LAC_HERMITIAN ? conj(stored[j * n + i])
                                     : stored[j * n + i];
}

static void expect_meaning(const lac_matrix *matrix, const double complex *stored, int64_t n,
                           bool adjoint)
{
    lac_matrix *plain =
        converted(matrix, (lac_convert_options){.op = adjoint ? LAC_ADJOINT : LAC_PLAIN});
    lac_dense *dense = NULL;
    OK(lac_matrix_to_dense(plain, adjoint ? LAC_COLUMN_MAJOR : LAC_ROW_MAJOR, &dense));
    double complex *got = dense_values(dense);
    lac_matrix_desc d = lac_matrix_describe(matrix);
    for (int64_t k = 0; k < n * n; k++)
        EXPECT((adjoint ? conj(got[k]) : got[k]) ==
                   value_in(d.type, meaning(stored, n, d.attributes, k / n, k % n)),
               "%s of kind %d at (%ld, %ld)", lac_format_name(d.format), d.attributes.kind, k / n,
               k % n);
    lac_dense_free(dense);
    lac_matrix_free(plain);
}

/* Each meaning is both laid over a full matrix and asked of a conversion. */
DEVICE_TEST(attributes_are_honoured_in_every_format)
{
    enum { N = 17 };
    sample a = sample_random(N, N, ragged);
    double complex *stored = as_dense(a);
    for (int format = 0; format < LAC_FORMATS; format++) {
        lac_matrix *csr = sample_matrix(test_context, a, test_variants[format != LAC_ELL]);
        for (int i = 0; i < 16; i++) {
            lac_convert_options options = random_options(format);
            lac_matrix *full = converted(csr, options);
            options.attributes = (lac_attributes){options.attributes.base, (lac_matrix_kind)(i / 4),
                                                  (lac_triangle)(i / 2 % 2), i % 2};
            lac_matrix *part = converted(csr, options);
            OK(lac_matrix_set_attributes(full, lac_matrix_attributes(part)));
            expect_meaning(full, stored, N, test_below(2));
            expect_meaning(part, stored, N, test_below(2));
            if (format == LAC_CSR && i > 0 && i != 2)
                ck_assert_int_lt(lac_matrix_describe(part).entries, a.entries);
            lac_matrix_free(full);
            lac_matrix_free(part);
        }
        lac_matrix_free(csr);
    }
}

DEVICE_TEST(dense_matrices_convert_both_ways)
{
    const int64_t shapes[][2] = {{23, 70}, {0, 3}, {3, 0}};
    for (int i = 0; i < 6; i++) {
        sample a = sample_random(shapes[i / 2][0], shapes[i / 2][1], ragged);
        lac_matrix *csr = sample_matrix(test_context, a, test_variants[i % 2]), *back = NULL;
        lac_dense *dense = NULL;
        OK(lac_matrix_to_dense(csr, (lac_order)(i % 2), &dense));
        for (int format = 0; format < LAC_FORMATS; format++) {
            lac_convert_options options = {(lac_format)format,
                                           .op = format % 2 ? LAC_ADJOINT : LAC_PLAIN};
            OK(lac_matrix_from_dense(dense, &options, &back));
            expect_entries(back, format % 2 ? sample_transposed(a, true) : a);
            lac_matrix_free(back);
        }
        lac_dense_free(dense);
        lac_matrix_free(csr);
    }
}

DEVICE_TEST(types_and_index_widths_change)
{
    const lac_value_type types[] = {LAC_F32, LAC_F16, LAC_C64, LAC_BF16, LAC_F64};
    sample a = sample_random(20, 30, ragged);
    for (int64_t k = 0; k < a.entries; k++)
        a.values[k] = creal(a.values[k]);
    lac_matrix *matrix = sample_matrix(test_context, a, test_variants[0]);
    for (size_t i = 0; i < LAC_COUNT(types); i++) {
        lac_index_type index = types[i] == LAC_C64 ? LAC_I64 : LAC_I32;
        lac_matrix *next =
            converted(matrix, (lac_convert_options){i % 2 ? LAC_BLOCKED_ELL : LAC_CSC, types[i],
                                                    index, .drop = true});
        ck_assert(lac_matrix_describe(next).type == types[i] &&
                  lac_matrix_describe(next).index == index);
        lac_matrix_free(matrix);
        matrix = next;
    }
    expect_entries(matrix, a);
    lac_matrix_free(matrix);
}

static void expect_refusal(sample a, test_variant variant, lac_convert_options options,
                           lac_status status, const char *text)
{
    lac_matrix *matrix = sample_matrix(test_context, a, variant), *result = NULL;
    FAILS(lac_matrix_convert(matrix, &options, &result), status, text);
    lac_matrix_free(matrix);
}

DEVICE_TEST(what_a_type_cannot_hold_is_an_error)
{
    sample a = sample_of(2, 3, (double[]){INFINITY, 0, 65520, 0, -1e39, 1e300});
    expect_refusal(a, test_variants[0], (lac_convert_options){.type = LAC_F32}, LAC_ERROR_OVERFLOW,
                   "row 2, column 2: the value is too large for f32");
    expect_refusal(a, test_variants[0], (lac_convert_options){.type = LAC_F16}, LAC_ERROR_OVERFLOW,
                   "row 1, column 3");
    a.values[2] = a.values[3] = I;
    expect_refusal(a, test_variants[1], (lac_convert_options){LAC_CSC, .type = LAC_F32},
                   LAC_ERROR_ARGUMENT, "row 2, column 2");
    a.columns[2] = a.columns[3];
    a.values[2] = a.values[3] = 1e308;
    expect_refusal(a, test_variants[0], (lac_convert_options){0}, LAC_ERROR_OVERFLOW,
                   "row 2, column 3: the sum");
    a.cols = 1L << 31;
    a.values[2] = a.values[3] = 1;
    expect_refusal(a, test_variants[1], (lac_convert_options){.index = LAC_I32}, LAC_ERROR_OVERFLOW,
                   "64-bit");
}

DEVICE_TEST(dense_values_round_once)
{
    double complex values[] = {1 + 0x1p-11, 1 + 0x1p-11 + 0x1p-40, -65519, 0x1p-24, -INFINITY, 1e5};
    lac_dense *wide = sample_dense(test_context, 5, 1, LAC_F64, values), *half = NULL;
    uint16_t bits[5];
    OK(lac_dense_convert(wide, LAC_F16, &half));
    OK(lac_dense_get(half, bits));
    ck_assert(memcmp(bits, (uint16_t[]){0x3c00, 0x3c01, 0xfbff, 0x0001, 0xfc00}, sizeof bits) == 0);
    lac_dense_free(half);
    lac_dense_free(wide);
    wide = sample_dense(test_context, 2, 3, LAC_F64, values);
    FAILS(lac_dense_convert(wide, LAC_F16, &half), LAC_ERROR_OVERFLOW, "row 2, column 3");
    lac_dense_free(wide);
}

DEVICE_TEST(small_entries_are_dropped_after_summing)
{
    sample a = sample_of(2, 4, (double[]){3, -3, 0.5, -0.75, 0.5, 0.5, 0, NAN});
    a.columns[1] = 0;
    a.columns[5] = 0;
    lac_matrix *matrix = sample_matrix(test_context, a, test_variants[0]);
    lac_matrix *kept = converted(matrix, (lac_convert_options){.drop = true, .tolerance = 0.5});
    int64_t entries = 0;
    double values[3];
    OK(lac_matrix_count_entries(matrix, &entries));
    ck_assert(entries == 5 && lac_matrix_describe(kept).entries == 3);
    OK(lac_matrix_get_values(kept, values));
    ck_assert(values[0] == -0.75 && values[1] == 1 && isnan(values[2]));
    lac_matrix_free(kept);
    lac_matrix_free(matrix);
}

static int64_t one_full_row(int64_t row)
{
    return row == 1 ? INT32_MAX : row % 1000 == 0;
}

DEVICE_TEST(padding_that_cannot_fit_is_refused)
{
    sample a = sample_random(800000, 400000, one_full_row);
    lac_convert_options options[] = {{.format = LAC_ELL},
                                     {LAC_BLOCKED_ELL, .block_size = 2},
                                     {LAC_HYB, .split = LAC_SPLIT_WIDEST}};
    for (size_t i = 0; i < LAC_COUNT(options); i++)
        expect_refusal(a, test_variants[0], options[i], LAC_ERROR_MEMORY, "Sliced-ELL");
}

static int64_t mostly_four(int64_t row)
{
    return row % 10 == 0 ? 50 : row % 10 == 1 ? 1 : 4;
}

DEVICE_TEST(block_sizes_and_splits_are_detected)
{
    for (int64_t block = 1; block <= 8; block++) {
        lac_matrix *csr = sample_matrix(
            test_context, sample_stencil(block == 3 ? 80 : 7, block, false), test_variants[0]);
        lac_matrix *bsr = converted(csr, (lac_convert_options){.format = LAC_BSR});
        ck_assert_int_eq(lac_matrix_describe(bsr).block_size, block);
        lac_matrix_free(bsr);
        lac_matrix_free(csr);
    }
    lac_matrix *csr =
        sample_matrix(test_context, sample_random(100, 100, mostly_four), test_variants[0]);
    lac_matrix *hyb = converted(csr, (lac_convert_options){.format = LAC_HYB});
    ck_assert_int_eq(lac_matrix_describe(hyb).width, 4);
    lac_matrix_free(hyb);
    lac_matrix_free(csr);
}

TEST(bad_options_are_refused)
{
    const lac_convert_options options[] = {{.format = (lac_format)-1},
                                           {.type = (lac_value_type)99},
                                           {.index = (lac_index_type)3},
                                           {.op = (lac_op)3},
                                           {.block_size = -1},
                                           {.slice_size = -1},
                                           {.width = -1},
                                           {.split = (lac_hyb_split)3},
                                           {.drop = true, .tolerance = NAN},
                                           {.attributes = {.base = 3}},
                                           {.index = LAC_I64, LAC_I32}};
    for (size_t i = 0; i < LAC_COUNT(options); i++)
        expect_refusal(sample_stencil(2, 1, true), test_variants[0], options[i], LAC_ERROR_ARGUMENT,
                       " ");
}

static lac_format failing_format;

static lac_status there_and_back(lac_context *context)
{
    const int32_t rows[] = {2, 0, 2, 1, 0, 1, 2, 2}, columns[] = {1, 0, 1, 2, 2, 0, 0, 0};
    const double values[] = {1, 2, 3, 4, 5, 6, 7, 8};
    lac_matrix_desc d = {LAC_COO,
                         LAC_F64,
                         LAC_I32,
                         3,
                         3,
                         4,
                         .columns = columns,
                         values,
                         rows,
                         .batch = failing_format == LAC_CSC ? 2 : 1,
                         .indices_stride = 4};
    lac_convert_options options = {failing_format, LAC_F32,
                                   .attributes = {1, .unit_diagonal = d.batch == 1}};
    lac_matrix *a = NULL, *b = NULL, *c = NULL;
    lac_dense *dense = NULL;
    lac_status status = lac_matrix_create(context, &d, &a);
    status = status ? status : lac_matrix_convert(a, &options, &b);
    status = status ? status : lac_matrix_to_dense(b, LAC_ROW_MAJOR, &dense);
    status = status ? status : lac_matrix_from_dense(dense, NULL, &c);
    lac_dense_free(dense);
    lac_matrix_free(a);
    lac_matrix_free(b);
    lac_matrix_free(c);
    return status;
}

DEVICE_TEST(each_allocation_may_fail)
{
    for (int format = 0; format < LAC_FORMATS; format++) {
        failing_format = (lac_format)format;
        test_allocation_failures(there_and_back);
    }
}
