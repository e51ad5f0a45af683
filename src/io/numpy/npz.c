/* What scipy.sparse.save_npz writes: `format`, `shape`, `data`, and the format's index arrays. */
#include "core/memory.h"
#include "io/numpy/numpy.h"

#include <string.h>

enum { FORMAT, SHAPE, DATA, INDPTR, INDICES, ROW, COL, COORDS, OFFSETS };
static const char *const names[LAC_NPZ_ARRAYS] = {"format", "shape", "data",   "indptr", "indices",
                                                  "row",    "col",   "coords", "offsets"};
enum { HEADER_BYTES = 4096, ANY_LENGTH = -1 };

lac_status lac_npz_add(const lac_reading *reading, lac_npz *npz, lac_text name, lac_input input)
{
    npz->members++;
    size_t slot = 0;
    while (slot < LAC_NPZ_ARRAYS && !lac_word_is(name, names[slot]))
        slot++;
    if (slot == LAC_NPZ_ARRAYS)
        return LAC_OK;
    if (npz->arrays[slot].data)
        return lac_fail(LAC_ERROR_INPUT, "the archive has two arrays of this name");
    lac_source source;
    lac_status status = lac_source_open(&source, reading->context, input, HEADER_BYTES);
    if (!status)
        status = lac_npy_read(&source, &npz->arrays[slot]);
    lac_source_close(&source);
    return status;
}

void lac_npz_free(const lac_context *context, lac_npz *npz)
{
    for (int slot = 0; slot < LAC_NPZ_ARRAYS; slot++)
        lac_host_free(context, npz->arrays[slot].data);
}

static lac_status require(const lac_npz *npz, int slot)
{
    if (npz->arrays[slot].data)
        return LAC_OK;
    return lac_fail(LAC_ERROR_INPUT,
                    "the archive has no array \"%s\", so scipy.sparse.save_npz did not write it; "
                    "save a dense array with numpy.save",
                    names[slot]);
}

static lac_status require_integers(const lac_npz *npz, int slot, int64_t length)
{
    const lac_npy *array = &npz->arrays[slot];
    LAC_TRY(require(npz, slot));
    if (array->kind != 'i' && array->kind != 'u')
        return lac_fail(LAC_ERROR_INPUT, "\"%s\" must hold integers", names[slot]);
    if (length != ANY_LENGTH && array->count != length)
        return lac_fail(LAC_ERROR_INPUT, "\"%s\" has %" PRId64 " elements, not %" PRId64,
                        names[slot], array->count, length);
    return LAC_OK;
}

/* Indices count from 0 here, and may be anything. */
static lac_status put(const lac_contents *contents, int64_t k, int64_t row, int64_t column,
                      lac_value value)
{
    lac_status status = lac_contents_put(contents, k, lac_min(row, INT64_MAX - 1) + 1,
                                         lac_min(column, INT64_MAX - 1) + 1, value);
    return status ? lac_fail(status, "entry %" PRId64 ": %s", k + 1, lac_last_error()) : LAC_OK;
}

/* The number of entries or blocks, which may leave the end of the arrays unused. */
static lac_status check_pointers(const lac_npz *npz, int64_t lines, int64_t blocks, int64_t *used)
{
    LAC_TRY(require_integers(npz, INDPTR, lines + 1));
    LAC_TRY(require_integers(npz, INDICES, blocks));
    *used = 0;
    for (int64_t line = 0; line <= lines; line++) {
        int64_t pointer = lac_npy_integer(&npz->arrays[INDPTR], line);
        if (pointer < *used || pointer > (line ? blocks : 0))
            return lac_fail(LAC_ERROR_INPUT,
                            "indptr[%" PRId64 "] is %" PRId64
                            ", but it must rise from 0 to at most %" PRId64,
                            line, pointer, blocks);
        *used = pointer;
    }
    return LAC_OK;
}

/* Whether the indices and values are of the types wanted, and the indices below `limit`. */
static bool fits_as_it_is(const lac_npz *npz, const lac_host_triplets *t, int64_t limit)
{
    const lac_npy *indices = &npz->arrays[INDICES], *data = &npz->arrays[DATA];
    if (indices->kind != 'i' || (size_t)indices->size != lac_index_size(t->index) ||
        data->kind != lac_npy_kind(t->type) || (size_t)data->size != lac_value_size(t->type))
        return false;
    int outside = 0;
    for (int64_t k = 0; k < t->count; k++)
        outside |= (uint64_t)lac_get_index(indices->data, t->index, k) >= (uint64_t)limit;
    return !outside;
}

static void exchange(void **a, void **b)
{
    void *first = *a;
    *a = *b;
    *b = first;
}

static lac_status read_compressed(const lac_reading *reading, lac_npz *npz, bool by_column,
                                  lac_contents *contents)
{
    lac_host_triplets *t = &contents->entries;
    const lac_npy *data = &npz->arrays[DATA];
    int64_t lines = by_column ? t->cols : t->rows;
    LAC_TRY(check_pointers(npz, lines, data->count, &t->count));
    LAC_TRY(lac_contents_allocate(reading, contents, -1));
    if (fits_as_it_is(npz, t, by_column ? t->rows : t->cols)) {
        exchange(&npz->arrays[DATA].data, &t->values);
        exchange(&npz->arrays[INDICES].data, by_column ? &t->row : &t->column);
        for (int64_t line = 0, k = 0; line < lines; line++)
            for (int64_t last = lac_npy_integer(&npz->arrays[INDPTR], line + 1); k < last; k++)
                lac_put_index(by_column ? t->column : t->row, t->index, k, line);
        return LAC_OK;
    }
    for (int64_t line = 0, k = 0; line < lines; line++)
        for (int64_t last = lac_npy_integer(&npz->arrays[INDPTR], line + 1); k < last; k++) {
            int64_t index = lac_npy_integer(&npz->arrays[INDICES], k);
            LAC_TRY(put(contents, k, by_column ? index : line, by_column ? line : index,
                        lac_npy_value(data, k)));
        }
    return LAC_OK;
}

/* The position of data[block, i, j]; two axes count as three with a last one of length 1. */
static int64_t position(const lac_npy *data, int64_t block, int64_t i, int64_t j)
{
    int64_t width = data->axes == 3 ? data->shape[2] : 1;
    return data->fortran_order ? (j * data->shape[1] + i) * data->shape[0] + block
                               : (block * data->shape[1] + i) * width + j;
}

static lac_status read_blocks(const lac_reading *reading, const lac_npz *npz,
                              lac_contents *contents)
{
    lac_host_triplets *t = &contents->entries;
    const lac_npy *data = &npz->arrays[DATA];
    int64_t height = data->shape[1], width = data->shape[2], blocks = 0;
    if (!height || !width || t->rows % height || t->cols % width)
        return lac_fail(LAC_ERROR_INPUT, "the blocks in \"data\" do not tile the matrix");
    LAC_TRY(check_pointers(npz, t->rows / height, data->shape[0], &blocks));
    t->count = blocks * height * width;
    LAC_TRY(lac_contents_allocate(reading, contents, -1));
    for (int64_t block = 0, line = 0, k = 0; block < blocks; block++) {
        while (lac_npy_integer(&npz->arrays[INDPTR], line + 1) <= block)
            line++;
        int64_t index = lac_npy_integer(&npz->arrays[INDICES], block);
        int64_t column = index < 0 ? -1 : lac_min(index, t->cols / width) * width;
        for (int64_t i = 0; i < height; i++)
            for (int64_t j = 0; j < width; j++)
                LAC_TRY(put(contents, k++, line * height + i, column + j,
                            lac_npy_value(data, position(data, block, i, j))));
    }
    return LAC_OK;
}

static lac_status read_coordinates(const lac_reading *reading, const lac_npz *npz,
                                   lac_contents *contents)
{
    const lac_npy *data = &npz->arrays[DATA], *coords = &npz->arrays[COORDS];
    const lac_npy *rows = &npz->arrays[coords->data ? COORDS : ROW];
    const lac_npy *columns = &npz->arrays[coords->data ? COORDS : COL];
    int64_t count = contents->entries.count = data->count;
    if (coords->data) {
        LAC_TRY(require_integers(npz, COORDS, 2 * count));
    } else {
        LAC_TRY(require_integers(npz, ROW, count));
        LAC_TRY(require_integers(npz, COL, count));
    }
    LAC_TRY(lac_contents_allocate(reading, contents, -1));
    int64_t step = coords->fortran_order ? 2 : 1, apart = !coords->data ? 0 : step > 1 ? 1 : count;
    for (int64_t k = 0; k < count; k++)
        LAC_TRY(put(contents, k, lac_npy_integer(rows, k * step),
                    lac_npy_integer(columns, k * step + apart), lac_npy_value(data, k)));
    return LAC_OK;
}

/* data[d, j] lies in column j of diagonal offsets[d]. As in SciPy, zeros are padding. */
static lac_status read_diagonals(const lac_reading *reading, const lac_npz *npz,
                                 lac_contents *contents)
{
    lac_host_triplets *t = &contents->entries;
    const lac_npy *data = &npz->arrays[DATA];
    LAC_TRY(require_integers(npz, OFFSETS, data->shape[0]));
    t->count = data->count;
    LAC_TRY(lac_contents_allocate(reading, contents, -1));
    t->count = 0;
    for (int64_t d = 0; d < data->shape[0]; d++) {
        int64_t offset = lac_npy_integer(&npz->arrays[OFFSETS], d);
        for (int64_t j = lac_max(offset, 0); j < lac_min(data->shape[1], t->cols); j++) {
            lac_value value = lac_npy_value(data, position(data, d, j, 0));
            if (j - t->rows < offset && !lac_is_zero(value))
                LAC_TRY(put(contents, t->count++, j - offset, j, value));
        }
    }
    return LAC_OK;
}

static bool has_format(const lac_npy *format, const char *name)
{
    if (format->kind == 'S' && format->count * format->size == 3)
        return memcmp(format->data, name, 3) == 0;
    const uint32_t wide[3] = {(uint32_t)name[0], (uint32_t)name[1], (uint32_t)name[2]};
    return format->kind == 'U' && format->count * format->size == sizeof wide &&
           memcmp(format->data, wide, sizeof wide) == 0;
}

lac_status lac_npz_finish(const lac_reading *reading, lac_npz *npz, lac_contents *contents)
{
    const lac_npy *format = &npz->arrays[FORMAT], *shape = &npz->arrays[SHAPE];
    LAC_TRY(require(npz, FORMAT));
    LAC_TRY(require(npz, DATA));
    LAC_TRY(require_integers(npz, SHAPE, 2));
    int64_t rows = lac_npy_integer(shape, 0), cols = lac_npy_integer(shape, 1);
    if (lac_min(rows, cols) < 0 || lac_max(rows, cols) > LAC_LARGEST_SIZE)
        return lac_fail(LAC_ERROR_INPUT, "\"shape\" is negative or too large");
    *contents = (lac_contents){.type = LAC_FILE_NPZ, .entries = {.rows = rows, .cols = cols}};
    LAC_TRY(lac_npy_field(&npz->arrays[DATA], &contents->field));

    int axes = npz->arrays[DATA].axes;
    if (axes == 1 && (has_format(format, "csr") || has_format(format, "csc")))
        return read_compressed(reading, npz, has_format(format, "csc"), contents);
    if (axes == 1 && has_format(format, "coo"))
        return read_coordinates(reading, npz, contents);
    if (axes == 2 && has_format(format, "dia"))
        return read_diagonals(reading, npz, contents);
    if (axes == 3 && has_format(format, "bsr"))
        return read_blocks(reading, npz, contents);
    return lac_fail(LAC_ERROR_INPUT,
                    "\"format\" is none of csr, csc, coo, dia and bsr, or \"data\" "
                    "has the wrong number of axes for it");
}
