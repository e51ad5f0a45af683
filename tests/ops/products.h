/* What the tests of products, sums and transposes share. Sample values are small multiples of 1/32,
 * so sums of their products are exact in double precision and nearly so in single. */
#ifndef LAC_TESTS_OPS_PRODUCTS_H
#define LAC_TESTS_OPS_PRODUCTS_H

#include "support/sample.h"

#include <math.h>

static inline int64_t few(int64_t row)
{
    return row % 7 == 3 ? 0 : test_below(9);
}

static inline int64_t none(int64_t row)
{
    (void)row;
    return 0;
}

/* The arrays of a result, as they stand. */
static inline sample sample_from(const lac_matrix *matrix)
{
    lac_matrix *copy = NULL;
    OK(lac_matrix_copy(test_host, matrix, &copy));
    lac_matrix_desc d = lac_matrix_describe(copy);
    EXPECT(d.format == LAC_CSR, "the result is not CSR");
    sample s = {d.rows,
                d.cols,
                d.entries,
                test_alloc(d.rows + 1, sizeof(int64_t)),
                test_alloc(d.entries, sizeof(int64_t)),
                test_alloc(d.entries, sizeof(double complex))};
    bool wide = d.index == LAC_I64;
    for (int64_t i = 0; i <= d.rows; i++)
        s.offsets[i] = wide ? ((const int64_t *)d.offsets)[i] : ((const int32_t *)d.offsets)[i];
    for (int64_t k = 0; k < d.entries; k++) {
        s.columns[k] = wide ? ((const int64_t *)d.columns)[k] : ((const int32_t *)d.columns)[k];
        s.values[k] = d.type == LAC_F32   ? ((const float *)d.values)[k]
                      : d.type == LAC_F64 ? ((const double *)d.values)[k]
                      : d.type == LAC_C64 ? ((const float complex *)d.values)[k]
                                          : ((const double complex *)d.values)[k];
    }
    lac_matrix_free(copy);
    return s;
}

static inline void expect_result(const lac_matrix *c, sample want, const char *method)
{
    sample got = sample_from(c);
    lac_value_type type = lac_matrix_describe(c).type;
    double tolerance = type == LAC_F32 || type == LAC_C64 ? 1e-4 : 0;
    EXPECT(got.rows == want.rows && got.cols == want.cols && got.entries == want.entries,
           "%s: %ld×%ld with %ld entries, not %ld×%ld with %ld", method, got.rows, got.cols,
           got.entries, want.rows, want.cols, want.entries);
    for (int64_t i = 0; i <= want.rows; i++)
        EXPECT(got.offsets[i] == want.offsets[i], "%s: offset %ld differs", method, i);
    for (int64_t k = 0; k < want.entries; k++) {
        double complex error = got.values[k] - want.values[k];
        EXPECT(got.columns[k] == want.columns[k] &&
                   (error == 0 || cabs(error) <= tolerance * (1 + cabs(want.values[k]))),
               "%s, %s: entry %ld is %g in column %ld, not %g in %ld", method, lac_value_name(type),
               k, creal(got.values[k]), got.columns[k], creal(want.values[k]), want.columns[k]);
    }
}

/* An oracle that shares no code with the library: row-major arrays of values and of flags. */
typedef struct {
    int64_t rows, cols;
    double complex *values;
    bool *stored;
} table;

static inline table table_of_zeros(int64_t rows, int64_t cols)
{
    return (table){rows, cols, test_alloc(rows * cols, sizeof(double complex)),
                   test_alloc(rows * cols, sizeof(bool))};
}

static inline table table_of(sample a, lac_op op, lac_value_type type)
{
    table t = op == LAC_PLAIN ? table_of_zeros(a.rows, a.cols) : table_of_zeros(a.cols, a.rows);
    for (int64_t i = 0; i < a.rows; i++) {
        for (int64_t k = a.offsets[i]; k < a.offsets[i + 1]; k++) {
            int64_t at = op == LAC_PLAIN ? i * t.cols + a.columns[k] : a.columns[k] * t.cols + i;
            t.values[at] = value_in(type, op == LAC_ADJOINT ? conj(a.values[k]) : a.values[k]);
            t.stored[at] = true;
        }
    }
    return t;
}

static inline table table_product(table a, table b)
{
    table c = table_of_zeros(a.rows, b.cols);
    for (int64_t i = 0; i < a.rows; i++) {
        for (int64_t k = 0; k < a.cols; k++) {
            for (int64_t j = 0; j < b.cols && a.stored[i * a.cols + k]; j++) {
                c.values[i * c.cols + j] += a.values[i * a.cols + k] * b.values[k * b.cols + j];
                c.stored[i * c.cols + j] |= b.stored[k * b.cols + j];
            }
        }
    }
    return c;
}

static inline table table_sum(double complex alpha, table a, double complex beta, table b)
{
    table c = table_of_zeros(a.rows, a.cols);
    for (int64_t at = 0; at < a.rows * a.cols; at++) {
        c.values[at] = alpha * a.values[at] + beta * b.values[at];
        c.stored[at] = a.stored[at] || b.stored[at];
    }
    return c;
}

static inline void expect_table(const lac_matrix *c, table want, const char *method)
{
    int64_t size = want.rows * want.cols;
    sample s = {want.rows,
                want.cols,
                0,
                test_alloc(want.rows + 1, sizeof(int64_t)),
                test_alloc(size, sizeof(int64_t)),
                test_alloc(size, sizeof(double complex))};
    for (int64_t i = 0; i < want.rows; s.offsets[++i] = s.entries) {
        for (int64_t j = 0; j < want.cols; j++) {
            if (want.stored[i * want.cols + j]) {
                s.columns[s.entries] = j;
                s.values[s.entries++] = want.values[i * want.cols + j];
            }
        }
    }
    expect_result(c, s, method);
}

/* Gives the sample and its matrix new values. */
static inline void renew_values(sample *a, lac_matrix *matrix)
{
    a->values = sample_values(a->entries);
    OK(lac_matrix_set_values(matrix,
                             values_as(lac_matrix_describe(matrix).type, a->values, a->entries)));
}

static inline lac_scalar scalar_of(double complex value)
{
    return lac_complex(creal(value), cimag(value));
}

/* 2 A B by one method, planned for `uses`. */
static inline lac_matrix *product_by(const char *method, int64_t uses, const lac_matrix *a,
                                     const lac_matrix *b)
{
    lac_plan *plan = NULL;
    lac_matrix *c = NULL;
    OK(lac_spgemm_plan(LAC_PLAIN, LAC_PLAIN, a, b, NULL, &(lac_plan_options){method, uses}, &plan));
    OK(lac_spgemm_execute(plan, lac_real(2), lac_real(0), &c));
    lac_plan_free(plan);
    return c;
}

static const test_variant *const usual = &test_variants[0];

#define BY(name) (&(lac_plan_options){.method = (name)})

#define FREE_MATRICES(...)                                               \
    do {                                                                 \
        lac_matrix *all[] = {__VA_ARGS__};                               \
        for (size_t each = 0; each < sizeof all / sizeof all[0]; each++) \
            lac_matrix_free(all[each]);                                  \
    } while (0)

#endif
