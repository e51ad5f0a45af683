/* Files for the tests of readers and writers. */
#ifndef LAC_TESTS_IO_FILES_H
#define LAC_TESTS_IO_FILES_H

#include "support/command.h"
#include "support/sample.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define BANNER "%%MatrixMarket matrix "
#define GENERAL BANNER "coordinate real general\n"

/* A path in a folder that is new for each test. */
static inline const char *scratch(const char *name)
{
    return test_command_path(name);
}

static inline const char *file_of_bytes(const char *name, const void *bytes, size_t size)
{
    const char *path = scratch(name);
    unlink(path); /* replacing a file makes some file systems write it to disk */
    OK(lac_bytes_write(bytes, size, path));
    return path;
}

static inline const char *file_of(const char *text)
{
    return file_of_bytes("input", text, strlen(text));
}

/* The contents, with a zero after them. `size` may be NULL. */
static inline char *bytes_of_file(const char *path, size_t *size)
{
    FILE *file = fopen(path, "rb");
    EXPECT(file && fseek(file, 0, SEEK_END) == 0, "cannot open %s", path);
    long length = ftell(file);
    char *bytes = test_alloc(length + 1, 1);
    rewind(file);
    EXPECT(fread(bytes, 1, length, file) == (size_t)length, "cannot read %s", path);
    fclose(file);
    if (size)
        *size = length;
    return bytes;
}

static inline int64_t index_of(const lac_matrix_desc *a, const void *array, int64_t k)
{
    return a->index == LAC_I32 ? ((const int32_t *)array)[k] : ((const int64_t *)array)[k];
}

/* Reads onto the device under test, and brings the arrays back. */
static inline sample read_sample(const char *path, const lac_read_options *options)
{
    lac_matrix *read = NULL, *host = NULL;
    OK(lac_matrix_read(test_context, path, options, &read));
    OK(lac_matrix_copy(test_host, read, &host));
    lac_matrix_desc desc = lac_matrix_describe(host);
    sample a = {desc.rows,
                desc.cols,
                desc.entries,
                test_alloc(desc.rows + 1, 8),
                test_alloc(desc.entries, 8),
                NULL};
    for (int64_t row = 0; row <= a.rows; row++)
        a.offsets[row] = index_of(&desc, desc.offsets, row);
    for (int64_t k = 0; k < a.entries; k++)
        a.columns[k] = index_of(&desc, desc.columns, k);
    lac_dense *values = NULL;
    OK(lac_dense_wrap(test_host, a.entries, 1, desc.type, (void *)desc.values, &values));
    a.values = dense_values(values);
    lac_dense_free(values);
    lac_matrix_free(read);
    lac_matrix_free(host);
    return a;
}

static inline void expect_same(sample got, sample want, lac_value_type type, const char *what)
{
    EXPECT(got.rows == want.rows && got.cols == want.cols && got.entries == want.entries,
           "%.200s: %ld x %ld with %ld entries", what, got.rows, got.cols, got.entries);
    for (int64_t row = 0; row <= want.rows; row++)
        EXPECT(got.offsets[row] == want.offsets[row], "%.200s: offset %ld", what, row);
    for (int64_t k = 0; k < want.entries; k++)
        EXPECT(got.columns[k] == want.columns[k] && got.values[k] == value_in(type, want.values[k]),
               "%.200s: entry %ld is %.17g in column %ld", what, k, creal(got.values[k]),
               got.columns[k]);
}

/* The file holds the nonzeros of the row-major array that follows its sizes. */
#define EXPECT_FILE(path, rows, cols, ...)                                                         \
    expect_same(read_sample(path, NULL), sample_of(rows, cols, (double[]){__VA_ARGS__}), LAC_C128, \
                #path)

static inline void expect_refusal(const char *path, const lac_read_options *options,
                                  lac_status status, const char *message)
{
    lac_matrix *matrix = (lac_matrix *)&status;
    FAILS(lac_matrix_read(test_context, path, options, &matrix), status, message);
    EXPECT(!matrix && strstr(lac_last_error(), path), "%s", lac_last_error());
}

/* Text that is malformed, and a part of its message. */
typedef struct {
    const char *text, *message;
} bad_file;

#define EXPECT_REFUSALS(files)                                      \
    for (size_t i = 0; i < sizeof(files) / sizeof((files)[0]); i++) \
    expect_refusal(file_of((files)[i].text), NULL, LAC_ERROR_INPUT, (files)[i].message)

#endif
