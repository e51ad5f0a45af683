/* A .npy file: a magic string, a version, the header's length, the header, the elements. The header
 * is a Python literal: {'descr': '<f8', 'fortran_order': False, 'shape': (3, 2), } */
#include "core/memory.h"
#include "io/numpy/numpy.h"
#include "io/scan.h"

enum { MAGIC_BYTES = 6, LONGEST_HEADER = 10000, LONGEST_TEXT = 64 };

static lac_status read_exactly(lac_source *source, void *to, int64_t size)
{
    int64_t got = 0;
    LAC_TRY(lac_source_read(source, to, size, &got));
    return got == size ? LAC_OK : lac_fail(LAC_ERROR_INPUT, "the array is truncated");
}

/* The text after 'key': in the header; empty if there is no such key. */
static const char *value_of(const char *header, const char *key)
{
    const char *found = strstr(header, key);
    if (!found)
        return "";
    found += strlen(key);
    found += *found == '\'' || *found == '"';
    return found + strspn(found, ": ");
}

static bool is_supported(char kind, uint64_t size)
{
    switch (kind) {
    case 'b':
    case 'i':
    case 'u':
        return size == 1 || size == 2 || size == 4 || size == 8;
    case 'f':
        return size == 4 || size == 8;
    case 'c':
        return size == 8 || size == 16;
    default:
        return (kind == 'S' || kind == 'U') && size > 0 && size <= LONGEST_TEXT;
    }
}

static lac_status parse_type(const char *text, lac_npy *array, bool *swapped)
{
    uint64_t size = 0;
    bool simple = strlen(text) > 3 && strchr("'\"", text[0]) && strchr("<>|=", text[1]);
    if (!simple || !lac_scan_digits(text + 3, &size) || !is_supported(text[2], size))
        return lac_fail(LAC_ERROR_INPUT,
                        "the array's type %s is none of bool, an integer, float32, float64, "
                        "complex64 and complex128",
                        lac_quote((lac_text){text, text + strcspn(text, ",")}).text);
    array->kind = text[2];
    array->size = (int)size * (array->kind == 'U' ? 4 : 1);
    *swapped = text[1] == (BYTE_ORDER == LITTLE_ENDIAN ? '>' : '<') && array->kind != 'S';
    return LAC_OK;
}

static lac_status parse_shape(const char *text, lac_npy *array)
{
    array->count = 1;
    bool valid = *text++ == '(';
    while (valid && lac_is_digit(*text)) {
        uint64_t length = 0;
        text = lac_scan_digits(text, &length);
        valid = text && length <= INT64_MAX && array->axes < LAC_MOST_AXES &&
                !__builtin_mul_overflow(array->count, length, &array->count);
        if (valid) {
            array->shape[array->axes++] = (int64_t)length;
            text += strspn(text, "L, ");
        }
    }
    if (valid && *text == ')')
        return LAC_OK;
    return lac_fail(LAC_ERROR_INPUT, "the array's shape is malformed, or too large");
}

static lac_status read_header(lac_source *source, lac_npy *array, bool *swapped)
{
    unsigned char start[MAGIC_BYTES + 2];
    LAC_TRY(read_exactly(source, start, sizeof start));
    int version = start[MAGIC_BYTES];
    if (memcmp(start, "\x93NUMPY", MAGIC_BYTES) != 0 || version < 1 || version > 3)
        return lac_fail(LAC_ERROR_INPUT, "this is not a NumPy array of version 1, 2 or 3");
    uint32_t length = 0;
    LAC_TRY(read_exactly(source, &length, version == 1 ? 2 : 4));
    if (le32toh(length) > LONGEST_HEADER)
        return lac_fail(LAC_ERROR_INPUT, "the array's header is too long");
    char header[LONGEST_HEADER + LAC_TEXT_PADDING] = {0};
    LAC_TRY(read_exactly(source, header, le32toh(length)));

    char order = *value_of(header, "fortran_order");
    if (order != 'T' && order != 'F')
        return lac_fail(LAC_ERROR_INPUT, "the array's header does not give its order");
    array->fortran_order = order == 'T';
    LAC_TRY(parse_type(value_of(header, "descr"), array, swapped));
    return parse_shape(value_of(header, "shape"), array);
}

static void swap_bytes(const lac_npy *array)
{
    int unit = array->kind == 'U' ? 4 : array->kind == 'c' ? array->size / 2 : array->size;
    char *end = lac_element(array->data, array->count, (size_t)array->size);
    for (char *number = array->data; number < end; number += unit)
        for (int low = 0, high = unit - 1; low < high; low++, high--) {
            char byte = number[low];
            number[low] = number[high];
            number[high] = byte;
        }
}

lac_status lac_npy_read(lac_source *source, lac_npy *array)
{
    bool swapped = false;
    LAC_TRY(read_header(source, array, &swapped));
    int64_t room = lac_source_remaining(source);
    if (room >= 0 && array->count > room / array->size)
        return lac_fail(LAC_ERROR_INPUT,
                        "the header announces %" PRId64 " elements, but %" PRId64
                        " follow; the array may be truncated",
                        array->count, room / array->size);
    array->data = lac_host_alloc(source->context, array->count, (size_t)array->size);
    if (!array->data)
        return LAC_ERROR_MEMORY;
    LAC_TRY(read_exactly(source, array->data, array->count * array->size));
    if (swapped)
        swap_bytes(array);
    /* Reaching the end makes an archive verify its checksum. */
    return lac_source_fill(source);
}

lac_status lac_npy_field(const lac_npy *array, lac_field *field)
{
    if (array->kind == 'S' || array->kind == 'U')
        return lac_fail(LAC_ERROR_INPUT, "the array holds text, not numbers");
    *field = array->kind == 'f'   ? LAC_REAL_FIELD
             : array->kind == 'c' ? LAC_COMPLEX_FIELD
                                  : LAC_INTEGER_FIELD;
    return LAC_OK;
}

static lac_status take_dense(const lac_reading *reading, const lac_npy *array,
                             lac_contents *contents)
{
    if (array->axes > 2)
        return lac_fail(LAC_ERROR_INPUT, "an array of %d axes is not a matrix", array->axes);
    int64_t rows = array->axes ? array->shape[0] : 1, cols = array->axes > 1 ? array->shape[1] : 1;
    *contents = (lac_contents){
        .type = LAC_FILE_NPY, .dense = true, .entries = {.rows = rows, .cols = cols}};
    LAC_TRY(lac_npy_field(array, &contents->field));
    LAC_TRY(lac_contents_allocate(reading, contents, -1));
    for (int64_t k = 0; k < array->count; k++) {
        int64_t from = array->fortran_order || cols == 1 ? k : k % rows * cols + k / rows;
        LAC_TRY(lac_contents_put(contents, k, 0, 0, lac_npy_value(array, from)));
    }
    return LAC_OK;
}

lac_status lac_parse_npy(lac_reading *reading, lac_source *source, lac_contents *contents)
{
    lac_npy array = {0};
    lac_status status = lac_npy_read(source, &array);
    if (!status)
        status = take_dense(reading, &array, contents);
    lac_host_free(reading->context, array.data);
    return status;
}
