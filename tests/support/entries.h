/* Reading a sparse matrix back, to compare it with a sample. */
#ifndef LAC_TESTS_ENTRIES_H
#define LAC_TESTS_ENTRIES_H

#include "support/sample.h"

/* Elements of host arrays. */
int64_t index_in(lac_index_type index, const void *array, int64_t i);
double complex value_at(lac_value_type type, const void *array, int64_t i);

lac_matrix *converted(const lac_matrix *matrix, lac_convert_options options);

/* The matrix's transpose or adjoint, made without the library. */
sample sample_transposed(sample a, bool conjugate);

/* A CSR matrix holds exactly these entries, in order. */
void expect_csr(const lac_matrix *csr, sample expected);

/* The same for a matrix of any format, apart from the zeros that fill its blocks. */
void expect_entries(const lac_matrix *matrix, sample expected);

#endif
