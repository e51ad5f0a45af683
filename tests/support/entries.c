#include "support/entries.h"

int64_t index_in(lac_index_type index, const void *array, int64_t i)
{
    return index == LAC_I32 ? ((const int32_t *)array)[i] : ((const int64_t *)array)[i];
}

double complex value_at(lac_value_type type, const void *array, int64_t i)
{
    return type == LAC_F32   ? ((const float *)array)[i]
           : type == LAC_F64 ? ((const double *)array)[i]
           : type == LAC_C64 ? ((const float complex *)array)[i]
                             : ((const double complex *)array)[i];
}

lac_matrix *converted(const lac_matrix *matrix, lac_convert_options options)
{
    lac_matrix *result = NULL;
    OK(lac_matrix_convert(matrix, &options, &result));
    return result;
}

sample sample_transposed(sample a, bool conjugate)
{
    int64_t *ends = test_alloc(a.cols + 2, sizeof *ends);
    sample t = {a.cols,
                a.rows,
                a.entries,
                ends,
                test_alloc(a.entries, sizeof(int64_t)),
                test_alloc(a.entries, sizeof(double complex))};
    for (int64_t k = 0; k < a.entries; k++)
        ends[a.columns[k] + 2]++;
    for (int64_t j = 0; j < a.cols; j++)
        ends[j + 2] += ends[j + 1];
    for (int64_t row = 0; row < a.rows; row++) {
        for (int64_t k = a.offsets[row]; k < a.offsets[row + 1]; k++) {
            int64_t to = ends[a.columns[k] + 1]++;
            t.columns[to] = row;
            t.values[to] = conjugate ? conj(a.values[k]) : a.values[k];
        }
    }
    return t;
}

void expect_csr(const lac_matrix *csr, sample expected)
{
    lac_matrix *host = NULL;
    OK(lac_matrix_copy(test_host, csr, &host));
    lac_matrix_desc d = lac_matrix_describe(host);
    EXPECT(d.format == LAC_CSR && d.rows == expected.rows && d.cols == expected.cols,
           "wrong shape");
    EXPECT(d.entries == expected.entries, "%ld entries, not %ld", d.entries, expected.entries);
    for (int64_t row = 0; row <= d.rows; row++)
        EXPECT(index_in(d.offset_index, d.offsets, row) == expected.offsets[row], "offset %ld",
               row);
    for (int64_t k = 0; k < d.entries; k++) {
        EXPECT(index_in(d.index, d.columns, k) == expected.columns[k], "column %ld", k);
        EXPECT(value_at(d.type, d.values, k) == value_in(d.type, expected.values[k]), "value %ld",
               k);
    }
    lac_matrix_free(host);
}

void expect_entries(const lac_matrix *matrix, sample expected)
{
    lac_matrix *csr = converted(
        matrix, (lac_convert_options){.drop = lac_matrix_describe(matrix).block_size > 0});
    expect_csr(csr, expected);
    lac_matrix_free(csr);
}
