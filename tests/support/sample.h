/* Small matrices and vectors for tests, kept on the host in double complex beside their handles. */
#ifndef LAC_TESTS_SAMPLE_H
#define LAC_TESTS_SAMPLE_H

#include "support/test.h"

/* Canonical CSR. Its arrays come from test_alloc. */
typedef struct {
    int64_t rows, cols, entries;
    int64_t *offsets, *columns;
    double complex *values;
} sample;

/* A value that every type holds exactly; real types drop its imaginary part. */
double complex sample_value(void);

/* Row i has about length(i) entries, in random columns. */
sample sample_random(int64_t rows, int64_t cols, int64_t (*length)(int64_t row));

/* The 5-point stencil on a square grid, with dense blocks of `block` rows. Its values are random,
 * or 4 and -1. */
sample sample_stencil(int64_t side, int64_t block, bool constant);

/* The entries of a row-major array that are not zero. */
sample sample_of(int64_t rows, int64_t cols, const double *dense);

/* Host arrays in a given type. */
void *values_as(lac_value_type type, const double complex *values, int64_t count);
void *indices_as(lac_index_type index, const int64_t *indices, int64_t count);

/* Owned handles in `context`. The dense one is column-major. */
lac_matrix *sample_matrix(lac_context *context, sample a, test_variant variant);
lac_dense *sample_dense(lac_context *context, int64_t rows, int64_t cols, lac_value_type type,
                        const double complex *values);

/* `count` values from sample_value. */
double complex *sample_values(int64_t count);

/* The values of a dense object, packed in its own order. */
double complex *dense_values(const lac_dense *dense);

/* test_allocation_failures on the validation of an operation by each of its methods. */
void sample_allocation_failures(sample a, const char *operation);

/* A value as `type` holds it. */
double complex value_in(lac_value_type type, double complex value);

#endif
