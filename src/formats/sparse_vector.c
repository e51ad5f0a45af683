/* A sparse vector is checked, copied and converted as a CSR matrix of one row. */
#include "formats/sparse_vector.h"

#include "core/call.h"
#include "formats/dense.h"
#include "formats/format.h"
#include "formats/layout.h"
#include "lacuna/convert.h"

static void destroy(void *handle)
{
    lac_sparse_vector *vector = handle;
    if (vector->owned) {
        lac_free(lac_stream_of(vector), vector->desc.indices);
        lac_free(lac_stream_of(vector), vector->desc.values);
    }
}

/* Wraps device arrays as a matrix that owns only its offsets, which close_row frees. */
static lac_status open_row(lac_context *context, const lac_sparse_vector_desc *d, lac_matrix **row,
                           void **offsets)
{
    int64_t wide[] = {d->base, d->base + d->entries};
    int32_t narrow[] = {d->base, (int32_t)wide[1]};
    size_t size = lac_index_size(d->index);
    LAC_TRY(lac_alloc(context->stream, 2, size, offsets));
    LAC_TRY(lac_upload(context->stream, *offsets, d->index == LAC_I64 ? (void *)wide : narrow, 2,
                       size));
    lac_matrix_desc desc = {
        LAC_CSR,    d->type,  d->index,   1,         d->size,
        d->entries, *offsets, d->indices, d->values, .attributes = {.base = d->base}};
    lac_status status = lac_matrix_wrap(context, &desc, row);
    return status ? lac_fail(status, "a sparse vector's indices, as the columns of a row: %s",
                             lac_last_error())
                  : LAC_OK;
}

static void close_row(lac_context *context, lac_matrix *row, void *offsets)
{
    lac_matrix_free(row);
    lac_free(context->stream, offsets);
}

static lac_status check_indices(lac_context *context, const lac_sparse_vector_desc *d)
{
    lac_matrix *row = NULL;
    void *offsets = NULL;
    int64_t distinct = 0;
    lac_status status = open_row(context, d, &row, &offsets);
    if (!status)
        status = lac_matrix_count_entries(row, &distinct);
    close_row(context, row, offsets);
    if (!status && distinct < d->entries)
        return lac_fail(LAC_ERROR_INPUT, "%" PRId64 " of a sparse vector's indices repeat others",
                        d->entries - distinct);
    return status;
}

static lac_status check_desc(const lac_context *context, const lac_sparse_vector_desc *desc)
{
    LAC_REQUIRE(desc);
    if (!lac_value_size(desc->type) || !lac_index_size(desc->index))
        return lac_fail(LAC_ERROR_ARGUMENT, "a sparse vector needs a value type and an index type");
    LAC_TRY(lac_check_size("size", desc->size, 0,
                           desc->index == LAC_I32 ? INT32_MAX : LAC_LARGEST_SIZE));
    LAC_TRY(lac_check_size("entries", desc->entries, 0, desc->size));
    if (desc->entries) {
        LAC_REQUIRE(desc->indices);
        LAC_REQUIRE(desc->values);
    }
    return lac_check_precision(context, desc->type);
}

/* Copies from `from`, or from the caller's host memory if that is NULL. */
static lac_status copy_array(lac_stream *to, lac_stream *from, const void *source, int64_t count,
                             size_t size, void **array)
{
    LAC_TRY(lac_alloc(to, count, size, array));
    return from ? lac_transfer(to, *array, from, source, count, size)
                : lac_upload(to, *array, source, count, size);
}

/* Arrays that come from a stream are those of a valid vector. */
static lac_status make(lac_context *context, const lac_sparse_vector_desc *desc, bool owned,
                       lac_stream *from, lac_sparse_vector **result)
{
    LAC_TRY(check_desc(context, desc));
    lac_sparse_vector *vector = lac_object_create(context, sizeof *vector, destroy);
    if (!vector)
        return LAC_ERROR_MEMORY;
    vector->desc = *desc;
    vector->owned = owned;
    lac_status status = LAC_OK;
    if (owned) {
        void *indices = NULL, *values = NULL;
        status = copy_array(context->stream, from, desc->indices, desc->entries,
                            lac_index_size(desc->index), &indices);
        if (!status)
            status = copy_array(context->stream, from, desc->values, desc->entries,
                                lac_value_size(desc->type), &values);
        vector->desc.indices = indices;
        vector->desc.values = values;
    }
    if (!status && !from)
        status = check_indices(context, &vector->desc);
    if (status)
        lac_release(vector);
    else
        *result = vector;
    return status;
}

lac_status lac_sparse_vector_create(lac_context *context, const lac_sparse_vector_desc *desc,
                                    lac_sparse_vector **vector)
{
    LAC_REQUIRE(vector);
    *vector = NULL;
    return LAC_CALL(context, make(context, desc, true, NULL, vector));
}

lac_status lac_sparse_vector_wrap(lac_context *context, const lac_sparse_vector_desc *desc,
                                  lac_sparse_vector **vector)
{
    LAC_REQUIRE(vector);
    *vector = NULL;
    return LAC_CALL(context, make(context, desc, false, NULL, vector));
}

lac_status lac_sparse_vector_copy(lac_context *context, const lac_sparse_vector *source,
                                  lac_sparse_vector **copy)
{
    LAC_REQUIRE(copy);
    *copy = NULL;
    LAC_REQUIRE(source);
    return LAC_CALL(context, make(context, &source->desc, true, lac_stream_of(source), copy));
}

lac_sparse_vector_desc lac_sparse_vector_describe(const lac_sparse_vector *vector)
{
    return vector ? vector->desc : (lac_sparse_vector_desc){0};
}

static lac_status move_values(const lac_sparse_vector *vector, const void *host_values,
                              bool to_device)
{
    const lac_sparse_vector_desc *d = &vector->desc;
    size_t size = lac_value_size(d->type);
    if (d->entries)
        LAC_REQUIRE(host_values);
    return to_device ? lac_upload(lac_stream_of(vector), d->values, host_values, d->entries, size)
                     : lac_download(lac_stream_of(vector), (void *)host_values, d->values,
                                    d->entries, size);
}

lac_status lac_sparse_vector_set_values(lac_sparse_vector *vector, const void *host_values)
{
    return LAC_CALL(vector, move_values(vector, host_values, true));
}

lac_status lac_sparse_vector_get_values(const lac_sparse_vector *vector, void *host_values)
{
    return LAC_CALL(vector, move_values(vector, host_values, false));
}

static lac_status rebind(lac_sparse_vector *vector, const lac_sparse_vector_desc *desc)
{
    lac_context *context = lac_context_of(vector);
    if (vector->owned)
        return lac_fail(LAC_ERROR_ARGUMENT,
                        "the vector owns its arrays; only a wrapped one rebinds");
    LAC_TRY(check_desc(context, desc));
    if (desc->size != vector->desc.size)
        return lac_fail(LAC_ERROR_SHAPE, "rebinding cannot change a vector's size");
    if (desc->type != vector->desc.type || desc->index != vector->desc.index)
        return lac_fail(LAC_ERROR_ARGUMENT, "rebinding cannot change a vector's types");
    LAC_TRY(check_indices(context, desc));
    vector->desc = *desc;
    context->generation++;
    return LAC_OK;
}

lac_status lac_sparse_vector_rebind(lac_sparse_vector *vector, const lac_sparse_vector_desc *desc)
{
    return LAC_CALL(vector, rebind(vector, desc));
}

static lac_status from_dense(const lac_dense *source, lac_index_type index,
                             lac_sparse_vector **vector)
{
    if (source->desc.cols != 1 || source->desc.batch != 1)
        return lac_fail(LAC_ERROR_SHAPE, "a sparse vector is made from a single column");
    lac_matrix *row = NULL;
    LAC_TRY(lac_matrix_from_dense(
        source, &(lac_convert_options){.index = index, .op = LAC_TRANSPOSE}, &row));
    const lac_matrix_desc *d = &row->desc;
    lac_sparse_vector_desc desc = {d->type,    d->index,          d->cols, d->entries,
                                   d->columns, (void *)d->values, 0};
    lac_status status = make(lac_context_of(source), &desc, true, lac_stream_of(source), vector);
    lac_matrix_free(row);
    return status;
}

lac_status lac_sparse_vector_from_dense(const lac_dense *source, lac_index_type index,
                                        lac_sparse_vector **vector)
{
    LAC_REQUIRE(vector);
    *vector = NULL;
    return LAC_CALL(source, from_dense(source, index, vector));
}

static lac_status to_dense(const lac_sparse_vector *source, lac_dense **dense)
{
    lac_context *context = lac_context_of(source);
    lac_matrix *row = NULL;
    void *offsets = NULL;
    lac_status status = open_row(context, &source->desc, &row, &offsets);
    if (!status)
        status = lac_matrix_to_dense(row, LAC_ROW_MAJOR, dense);
    close_row(context, row, offsets);
    LAC_TRY(status);
    lac_dense_desc *d = &(*dense)->desc; /* the same memory, read as a column */
    *d = (lac_dense_desc){d->cols, 1, d->type, LAC_COLUMN_MAJOR, d->leading, 1, d->batch_stride};
    return LAC_OK;
}

lac_status lac_sparse_vector_to_dense(const lac_sparse_vector *source, lac_dense **dense)
{
    LAC_REQUIRE(dense);
    *dense = NULL;
    return LAC_CALL(source, to_dense(source, dense));
}

void lac_sparse_vector_free(lac_sparse_vector *vector)
{
    lac_release(vector);
}
