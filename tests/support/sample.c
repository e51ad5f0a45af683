#include "support/sample.h"

#include <stdlib.h>

double complex sample_value(void)
{
    double re = (double)(test_below(64) - 32), im = (double)(test_below(64) - 32);
    return (re + 0.5 + im * I) / 16;
}

double complex *sample_values(int64_t count)
{
    double complex *values = test_alloc(count, sizeof *values);
    for (int64_t i = 0; i < count; i++)
        values[i] = sample_value();
    return values;
}

double complex value_in(lac_value_type type, double complex value)
{
    return lac_value_is_complex(type) ? value : creal(value);
}

static sample with_room(int64_t rows, int64_t cols, int64_t room)
{
    return (sample){rows,
                    cols,
                    0,
                    test_alloc(rows + 1, sizeof(int64_t)),
                    test_alloc(room, sizeof(int64_t)),
                    test_alloc(room, sizeof(double complex))};
}

static void append(sample *a, int64_t column, double complex value)
{
    a->columns[a->entries] = column;
    a->values[a->entries++] = value;
}

sample sample_random(int64_t rows, int64_t cols, int64_t (*length)(int64_t row))
{
    int64_t *lengths = test_alloc(rows, sizeof *lengths), room = 0;
    for (int64_t row = 0; row < rows; row++) {
        int64_t wanted = length(row);
        room += lengths[row] = wanted < cols ? wanted : cols;
    }
    sample a = with_room(rows, cols, room);
    for (int64_t row = 0; row < rows; a.offsets[++row] = a.entries) {
        for (int64_t k = 0; k < lengths[row]; k++) { /* one from each of as many equal ranges */
            int64_t first = k * cols / lengths[row], last = (k + 1) * cols / lengths[row];
            int64_t column = first + test_below(last - first);
            append(&a, column, sample_value());
        }
    }
    return a;
}

sample sample_stencil(int64_t side, int64_t block, bool constant)
{
    int64_t rows = side * side * block;
    sample a = with_room(rows, rows, 5 * block * rows);
    for (int64_t row = 0; row < rows; a.offsets[++row] = a.entries) {
        int64_t node = row / block,
                neighbours[] = {node - side, node - 1, node, node + 1, node + side};
        for (int i = 0; i < 5; i++) {
            int64_t other = neighbours[i];
            if (other < 0 || other >= side * side || (i % 2 && other / side != node / side))
                continue;
            for (int64_t column = other * block; column < (other + 1) * block; column++)
                append(&a, column, !constant ? sample_value() : column == row ? 4 : -1);
        }
    }
    return a;
}

sample sample_of(int64_t rows, int64_t cols, const double *dense)
{
    sample a = with_room(rows, cols, rows * cols);
    for (int64_t row = 0; row < rows; a.offsets[++row] = a.entries)
        for (int64_t column = 0; column < cols; column++)
            if (dense[row * cols + column] != 0)
                append(&a, column, dense[row * cols + column]);
    return a;
}

void *values_as(lac_value_type type, const double complex *values, int64_t count)
{
    void *array = test_alloc(count, lac_value_size(type));
    for (int64_t i = 0; i < count; i++) {
        if (type == LAC_F32)
            ((float *)array)[i] = (float)creal(values[i]);
        else if (type == LAC_F64)
            ((double *)array)[i] = creal(values[i]);
        else if (type == LAC_C64)
            ((float complex *)array)[i] = (float complex)values[i];
        else
            ((double complex *)array)[i] = values[i];
    }
    return array;
}

void *indices_as(lac_index_type index, const int64_t *indices, int64_t count)
{
    void *array = test_alloc(count, lac_index_size(index));
    for (int64_t i = 0; i < count; i++) {
        if (index == LAC_I32)
            ((int32_t *)array)[i] = (int32_t)indices[i];
        else
            ((int64_t *)array)[i] = indices[i];
    }
    return array;
}

lac_matrix *sample_matrix(lac_context *context, sample a, test_variant variant)
{
    lac_matrix_desc desc = {
        .type = variant.type,
        .index = variant.index,
        .rows = a.rows,
        .cols = a.cols,
        .entries = a.entries,
        .offsets = indices_as(variant.index, a.offsets, a.rows + 1),
        .columns = indices_as(variant.index, a.columns, a.entries),
        .values = values_as(variant.type, a.values, a.entries),
    };
    lac_matrix *matrix = NULL;
    OK(lac_matrix_create(context, &desc, &matrix));
    return matrix;
}

lac_dense *sample_dense(lac_context *context, int64_t rows, int64_t cols, lac_value_type type,
                        const double complex *values)
{
    lac_dense *dense = NULL;
    OK(lac_dense_create(context, rows, cols, type, &dense));
    OK(lac_dense_set(dense, values_as(type, values, rows * cols)));
    return dense;
}

double complex *dense_values(const lac_dense *dense)
{
    lac_dense_desc desc = lac_dense_describe(dense);
    int64_t count = desc.rows * desc.cols * desc.batch;
    void *array = test_alloc(count, lac_value_size(desc.type));
    double complex *values = test_alloc(count, sizeof *values);
    OK(lac_dense_get(dense, array));
    for (int64_t i = 0; i < count; i++)
        values[i] = desc.type == LAC_F32   ? ((float *)array)[i]
                    : desc.type == LAC_F64 ? ((double *)array)[i]
                    : desc.type == LAC_C64 ? ((float complex *)array)[i]
                                           : ((double complex *)array)[i];
    return values;
}

static lac_matrix *original;
static lac_validate_options validation;

static lac_status validate_a_copy(lac_context *context)
{
    lac_matrix *a = NULL;
    lac_status status = lac_matrix_copy(context, original, &a);
    if (!status)
        status = lac_validate(a, &validation);
    lac_matrix_free(a);
    return status;
}

void sample_allocation_failures(sample a, const char *operation)
{
    original = sample_matrix(test_host, a, test_variants[0]);
    validation.operation = operation;
    test_allocation_failures(validate_a_copy);
    lac_matrix_free(original);
}
