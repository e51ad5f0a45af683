/* Writing .npy and .npz. An .npz is not compressed: it is the fast form. */
#include "io/numpy/numpy.h"
#include "io/writers.h"

#include <archive_entry.h>
#include <endian.h>
#include <stdio.h>
#include <string.h>

enum { PREFIX_BYTES = 10, HEADER_BYTES = 128 }; /* NumPy aligns the data to 64 bytes */

typedef struct {
    char header[HEADER_BYTES];
    const void *data;
    size_t bytes;
} npy_file;

/* `shape` has `axes` lengths, at most two. */
static npy_file describe(char kind, size_t size, const void *data, int axes, const int64_t *shape,
                         bool fortran_order)
{
    npy_file file = {"\x93NUMPY\1\0", data, size};
    file.header[PREFIX_BYTES - 2] = HEADER_BYTES - PREFIX_BYTES;
    char *to = file.header + PREFIX_BYTES;
    to += sprintf(to, "{'descr': '%c%c%zu', 'fortran_order': %s, 'shape': (",
                  BYTE_ORDER == LITTLE_ENDIAN ? '<' : '>', kind, size,
                  fortran_order ? "True" : "False");
    for (int axis = 0; axis < axes; axis++) {
        to += sprintf(to, "%" PRId64 ",", shape[axis]);
        file.bytes *= (size_t)shape[axis];
    }
    to += sprintf(to, ")}");
    memset(to, ' ', (size_t)(file.header + HEADER_BYTES - to));
    file.header[HEADER_BYTES - 1] = '\n';
    return file;
}

static lac_status write_array(lac_output *output, npy_file file)
{
    LAC_TRY(lac_output_write(output, file.header, HEADER_BYTES));
    return lac_output_write(output, file.data, file.bytes);
}

lac_status lac_write_npy(lac_output *output, const lac_dense *dense)
{
    const lac_dense_desc *desc = &dense->desc;
    int axes = desc->cols == 1 ? 1 : 2;
    return write_array(output, describe(lac_npy_kind(desc->type), lac_value_size(desc->type),
                                        dense->values, axes, (int64_t[]){desc->rows, desc->cols},
                                        axes == 2 && desc->order == LAC_COLUMN_MAJOR));
}

lac_status lac_write_npy_integers(lac_output *output, const int64_t *values, int64_t count)
{
    return write_array(output, describe('i', sizeof *values, values, 1, &count, false));
}

typedef struct {
    lac_output *output;
    lac_status status;
} zip_target;

static la_ssize_t write_zipped(struct archive *zip, void *state, const void *bytes, size_t count)
{
    (void)zip;
    zip_target *target = state;
    if (!target->status)
        target->status = lac_output_write(target->output, bytes, count);
    return (la_ssize_t)count;
}

static bool add_member(struct archive *zip, struct archive_entry *member, const char *name,
                       npy_file file)
{
    archive_entry_set_pathname(member, name);
    archive_entry_set_mode(member, AE_IFREG | 0644);
    archive_entry_set_size(member, (int64_t)(HEADER_BYTES + file.bytes));
    bool fine = archive_write_header(zip, member) == ARCHIVE_OK &&
                archive_write_data(zip, file.header, HEADER_BYTES) == HEADER_BYTES;
    const size_t most = 1 << 20; /* its checksum and its write find a piece in the cache */
    for (size_t done = 0, step = 0; fine && done < file.bytes; done += step) {
        step = file.bytes - done < most ? file.bytes - done : most;
        fine = archive_write_data(zip, (const char *)file.data + done, step) == (la_ssize_t)step;
    }
    return fine;
}

static bool add_arrays(struct archive *zip, struct archive_entry *member, const lac_csr *csr)
{
    size_t index = lac_index_size(csr->index), value = lac_value_size(csr->type);
    const int64_t shape[2] = {csr->rows, csr->cols}, axes = 2, pointers = csr->rows + 1;
    return add_member(zip, member, "format.npy", describe('S', 3, "csr", 0, NULL, false)) &&
           add_member(zip, member, "shape.npy", describe('i', 8, shape, 1, &axes, false)) &&
           add_member(zip, member, "indptr.npy",
                      describe('i', index, csr->offsets, 1, &pointers, false)) &&
           add_member(zip, member, "indices.npy",
                      describe('i', index, csr->columns, 1, &csr->entries, false)) &&
           add_member(
               zip, member, "data.npy",
               describe(lac_npy_kind(csr->type), value, csr->values, 1, &csr->entries, false));
}

lac_status lac_write_npz(lac_output *output, const lac_sparse_file *file)
{
    zip_target target = {output, LAC_OK};
    struct archive *zip = archive_write_new();
    struct archive_entry *member = archive_entry_new();
    bool fine = zip && member && archive_write_set_format_zip(zip) == ARCHIVE_OK &&
                archive_write_zip_set_compression_store(zip) == ARCHIVE_OK &&
                archive_write_set_bytes_per_block(zip, 0) == ARCHIVE_OK &&
                archive_write_open(zip, &target, NULL, write_zipped, NULL) == ARCHIVE_OK &&
                add_arrays(zip, member, &file->csr) && archive_write_close(zip) == ARCHIVE_OK;
    if (!fine && !target.status) {
        const char *cause = zip ? archive_error_string(zip) : NULL;
        target.status = lac_fail(LAC_ERROR_IO, "cannot write: %s", cause ? cause : "out of memory");
    }
    archive_entry_free(member);
    archive_write_free(zip);
    return target.status;
}
