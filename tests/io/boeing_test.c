#include "io/files.h"

#define HEADER(type, formats) "title\n 3 1 1 1\n" type "  2 2 3 0\n" formats "\n"
#define PATTERN HEADER("RUA", "(3I2) (3I2) (3F5.2)")

TEST(fields_mean_what_fortran_says)
{
    /* Numbers that touch, a blank for a plus, and an exponent without its letter. */
    EXPECT_FILE(file_of(HEADER("RUA", "(3I1) (3i1) (1P3D10.3)") "134\n122\n"
                                                                "-1.500D 01-2.500d+00 1.000-100\n"),
                2, 2, -15, 0, -2.5, 1e-100);
    /* An implied point; and a scale factor, which only a field without an exponent feels. */
    EXPECT_FILE(file_of(HEADER("rua", "(3I2)(3I2)(1P, 2F6.2)") " 1 3 4\n 1 2 2\n"
                                                               "  1234  2.50\n 1.0E1\n"),
                2, 2, 1.234, 0, 0.25, 10);
    /* Widths that are not the declared ones. */
    EXPECT_FILE(file_of(HEADER("RSA", "(3I8) (3(1X,I4)) (3ES9.2E2)") "1 3 4\r\n1 2 2\r\n"
                                                                     "1.0 2.00000000E+01 3.\r\n"),
                2, 2, 1, 20, 20, 3);
    EXPECT_FILE(file_of(HEADER("psa", "(3I2) (3I2)") " 1 3 4\n 1 2 2\n"), 2, 2, 1, 1, 1, 1);
    EXPECT_FILE(file_of("t\n 3 1 1 1\niza 2 2 1 0\n(3I2) (3I2) (3I2)\n 1 2 2\n 2\n-7\n"), 2, 2, 0,
                7, -7, 0);
}

TEST(faults_are_named_with_their_line)
{
    static const bad_file files[] = {
        {HEADER("PSE", "(3I2) (3I2)"), "line 3: type PSE is elemental"},
        {HEADER("RUA", "(3I2) (3I2)") " 1 3 4\n", "line 4: the format of the values is missing"},
        {HEADER("RUA", "(3I2) (3A2) (3F5.2)"), "line 4: the format of the row indices, \"(3A2)\""},
        {PATTERN " 0 2 3\n", "line 5: column pointer 1 is 0"},
        {PATTERN " 1 5 4\n", "line 5: column pointer 2 is 5"},
        {PATTERN " 1 3 3\n", "line 5: column pointer 3 is 3"},
        {PATTERN " 1 3 4\n 1 3 2\n", "line 6: row 3 is out of range"},
        {PATTERN " 1 3 4\n 1 2 2\n", "line 6: the file ends before the last value"},
        {PATTERN " 1 3 4\n 1 2 2\n 1.00 2.00\n", "line 7: the format asks for 3 numbers"},
        {PATTERN " 1 3 4\n 1 2 2\n 1.00 2.00 3.", "cut short"},
        {PATTERN " 1 3 4\n 1 2 2\n 1.00***** 3.00\n", "line 7: the value \"*****\""},
        {"t\n 3 1 1 1\nRUA 2 2 99999999999 0\n(3I2)\n", "line 3: the header announces"},
        {"t\n 3 1 1 1\nRUA 2 99999999999 1 0\n(3I2)\n", "more than the file can hold"},
    };
    EXPECT_REFUSALS(files);
}

static void expect_rhs(const char *path, int64_t cols, const double complex *want)
{
    lac_dense *rhs = NULL;
    lac_file_info info;
    read_sample(path, &(lac_read_options){.rhs = &rhs, .info = &info});
    ck_assert(rhs && info.type == LAC_FILE_HARWELL_BOEING);
    lac_dense_desc desc = lac_dense_describe(rhs);
    const double complex *got = dense_values(rhs);
    ck_assert_int_eq(desc.cols, cols);
    for (int64_t k = 0; k < desc.rows * cols; k++)
        EXPECT(got[k] == value_in(desc.type, want[k]), "element %ld", k);
    lac_dense_free(rhs);
}

TEST(right_hand_sides_are_full_or_sparse)
{
#define WITH_RHS(line) \
    "t\n 4 1 1 1 1\nRUA 2 2 1 0\n(3I2) (3I2) (3F4.1) (3F4.1)\n" line "\n 1 2 2\n 1\n 9.0\n"
    expect_rhs(file_of(WITH_RHS("FGX 1 0") " 1.0 2.0 7.0\n"), 1, (double complex[]){1, 2});
    expect_rhs(file_of(WITH_RHS("M   2 1") " 1 1 2\n 2\n 5.0\n"), 2,
               (double complex[]){0, 0, 0, 5});

    lac_dense *rhs = NULL;
    expect_refusal(file_of(WITH_RHS("F 1 0")), &(lac_read_options){.rhs = &rhs}, LAC_ERROR_INPUT,
                   "truncated");
    ck_assert_ptr_null(rhs);
}

DEVICE_TEST(right_hand_sides_are_written_with_their_matrix)
{
    for (int v = 0; v < test_variant_count; v++) {
        sample a = sample_stencil(3, 1, false);
        const double complex *values = sample_values(2 * a.rows);
        lac_matrix *matrix = sample_matrix(test_context, a, test_variants[v]);
        lac_dense *rhs = sample_dense(test_context, a.rows, 2, test_variants[v].type, values);
        lac_write_options options = {.rhs = rhs};
        OK(lac_matrix_write(matrix, scratch("a.hb"), &options));
        expect_rhs(scratch("a.hb"), 2, values);
        FAILS(lac_matrix_write(matrix, scratch("a.rb"), &options), LAC_ERROR_ARGUMENT, "only Harw");
        lac_matrix_free(matrix);
        lac_dense_free(rhs);
    }
}

TEST(the_header_keeps_its_columns)
{
    lac_matrix *a = sample_matrix(test_host, sample_of(2, 2, (double[]){4, -1, -1, 0}),
                                  (test_variant){LAC_F64, LAC_I32});
    OK(lac_matrix_write(a, scratch("a.rsa"), NULL));
    lac_matrix_free(a);
    ck_assert_str_eq(bytes_of_file(scratch("a.rsa"), NULL) + 81,
                     "             3             1             1             1             0\n"
                     "RSA                        2             2             2             0\n"
                     "(40I2)          (40I2)          (3E25.16)                               \n"
                     " 1 3 3\n"
                     " 1 2\n"
                     "   4.0000000000000000E+00  -1.0000000000000000E+00\n");
}
