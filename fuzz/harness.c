#include "harness.h"

#include "core/memory.h"

#include <stdlib.h>
#include <string.h>
#include <zlib.h>

/* Blocks are small, so that short inputs span several. A machine with little memory keeps valid
 * but huge matrices quick. */
enum { BLOCK_BYTES = 600, LARGEST_BLOCK = 1 << 18 };

const lac_driver *const lac_gpu_drivers[] = {NULL};

static void *allocate(void *user, lac_memory memory, size_t bytes)
{
    (void)user, (void)memory;
    void *block = NULL;
    return bytes <= LARGEST_BLOCK && posix_memalign(&block, 64, bytes) == 0 ? block : NULL;
}

static void release(void *user, lac_memory memory, void *block)
{
    (void)user, (void)memory;
    free(block);
}

static void require(bool holds)
{
    if (!holds)
        abort();
}

static uLong add_checksum(uLong sum, const void *array, int64_t count, size_t size)
{
    return crc32_z(sum, array, (size_t)count * size);
}

/* Checks the matrix that the contents stand for, and adds it to the checksum. */
static lac_status finish(const lac_reading *reading, lac_contents *contents, bool dense, uLong *sum)
{
    const lac_host_triplets *t = &contents->entries;
    void *values = NULL;
    lac_csr csr = {0};
    if (dense) {
        LAC_TRY(lac_contents_to_dense(reading, contents, &values));
        *sum = add_checksum(*sum, values, t->rows * t->cols, lac_value_size(t->type));
        lac_host_free(reading->context, values);
        return LAC_OK;
    }
    LAC_TRY(lac_contents_to_csr(reading, contents, &csr));
    require(lac_row_start(&csr, 0) == 0 && lac_row_start(&csr, csr.rows) == csr.entries);
    for (int64_t row = 0, k = 0; row < csr.rows; row++) {
        require(lac_row_start(&csr, row) == k);
        for (int64_t previous = -1; k < lac_row_start(&csr, row + 1); k++) {
            int64_t column = lac_get_index(csr.columns, csr.index, k);
            require(previous < column && column < csr.cols);
            previous = column;
        }
    }
    *sum = add_checksum(*sum, csr.columns, csr.entries, lac_index_size(csr.index));
    *sum = add_checksum(*sum, csr.values, csr.entries, lac_value_size(csr.type));
    lac_host_free(reading->context, csr.offsets);
    lac_host_free(reading->context, csr.columns);
    lac_host_free(reading->context, csr.values);
    return LAC_OK;
}

static lac_status read_pipe(void *state, int64_t offset, char *to, int64_t size, int64_t *got)
{
    const lac_text *bytes = state;
    *got = lac_min(lac_min(size, 251), lac_length(*bytes) - offset);
    memcpy(to, bytes->first + offset, (size_t)*got);
    return LAC_OK;
}

static lac_status read_input(lac_context *context, lac_parser *parse, lac_input input,
                             size_t choice, uLong *sum)
{
    lac_dense *wanted = NULL;
    lac_reading reading = {context,
                           .options = {.type = (lac_value_type)(choice % 5),
                                       .index = (lac_index_type)(choice % 3),
                                       .both_triangles = (lac_both_triangles)(choice % 7 % 3),
                                       .rhs = &wanted}};
    lac_source source;
    lac_status status = lac_source_open(&source, context, input, BLOCK_BYTES);
    if (!status)
        status = parse(&reading, &source, &reading.matrix);
    if (!status)
        status = finish(&reading, &reading.matrix, choice % 4 == 0, sum);
    if (!status && reading.rhs.type)
        status = finish(&reading, &reading.rhs, true, sum);
    require(!status || *lac_last_error());
    lac_source_close(&source);
    lac_contents_free(context, &reading.matrix);
    lac_contents_free(context, &reading.rhs);
    return status;
}

void fuzz_parser(lac_parser *parse, const uint8_t *data, size_t size)
{
    static lac_context *context;
    lac_context_options options = {.threads = 1, .allocator = {allocate, release, NULL}};
    require(context || lac_context_create_with("cpu", &options, &context) == LAC_OK);
    lac_text bytes = {(const char *)data, (const char *)data + size};
    uLong from_file = 0, from_pipe = 0;
    lac_set_error("%s", "");
    lac_status file = read_input(context, parse, lac_memory_input(&bytes), size, &from_file);
    lac_status pipe =
        read_input(context, parse, (lac_input){read_pipe, &bytes, -1}, size, &from_pipe);
    require(!file == !pipe && from_file == from_pipe);
}
