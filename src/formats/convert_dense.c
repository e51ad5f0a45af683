/* Conversions whose result is dense. */
#include "core/call.h"
#include "formats/dense.h"
#include "formats/format.h"
#include "formats/pack.h"
#include "formats/values.h"

static lac_status fill_member(const lac_matrix *source, int64_t member, lac_dense *dense)
{
    lac_stream *stream = lac_stream_of(source);
    lac_matrix_desc d = lac_desc_member(source->desc, member);
    void *values = lac_element(dense->values, member * d.rows * d.cols, lac_value_size(d.type));
    lac_view view;
    lac_status status = lac_view_prepare(stream, source, &d, false, false, &view);
    if (!status && view.gathers)
        status = lac_sum_values(stream, &view.csr, view.map, d.values);
    if (!status)
        status =
            lac_pack_dense(stream, &view.csr, values, lac_row_step(dense), lac_column_step(dense));
    lac_view_close(stream, &view);
    return status;
}

static lac_status hand_over(lac_status status, lac_dense *dense, lac_dense **result)
{
    if (status)
        lac_dense_free(dense);
    else
        *result = dense;
    return status;
}

static lac_status to_dense(const lac_matrix *source, lac_order order, lac_dense **result)
{
    const lac_matrix_desc *d = &source->desc;
    lac_dense_desc desc = {d->rows, d->cols, d->type, order, .batch = d->batch};
    lac_dense *dense = NULL;
    LAC_TRY(lac_check_released(source));
    LAC_TRY(lac_dense_create_as(lac_context_of(source), &desc, &dense));
    lac_status status = LAC_OK;
    for (int64_t member = 0; !status && member < d->batch; member++)
        status = fill_member(source, member, dense);
    return hand_over(status, dense, result);
}

lac_status lac_matrix_to_dense(const lac_matrix *source, lac_order order, lac_dense **result)
{
    LAC_REQUIRE(result);
    *result = NULL;
    return LAC_CALL(source, to_dense(source, order, result));
}

/* Both objects are packed. */
static lac_status retype(const lac_dense *from, lac_dense *to)
{
    const lac_dense_desc *d = &to->desc;
    int64_t k = -1;
    lac_status status = lac_retype(lac_stream_of(to), to->values, d->type, from->values,
                                   from->desc.type, lac_dense_count(to), &k);
    if (k < 0)
        return status;
    k %= d->rows * d->cols;
    bool by_row = d->order == LAC_ROW_MAJOR;
    return lac_fail(status, "row %" PRId64 ", column %" PRId64 ": %s",
                    (by_row ? k / d->cols : k % d->rows) + 1,
                    (by_row ? k % d->cols : k / d->rows) + 1, lac_last_error());
}

static lac_status convert(const lac_dense *source, lac_value_type type, lac_dense **result)
{
    lac_context *context = lac_context_of(source);
    const lac_dense_desc *d = &source->desc;
    lac_dense_desc desc = {d->rows, d->cols, type ? type : d->type, d->order, .batch = d->batch};
    lac_dense *dense = NULL, *packed = NULL;
    LAC_TRY(lac_dense_allocate_as(context, &desc, &dense));
    lac_status status =
        lac_dense_is_packed(source) ? LAC_OK : lac_dense_copy(context, source, &packed);
    if (!status)
        status = retype(packed ? packed : source, dense);
    lac_dense_free(packed);
    return hand_over(status, dense, result);
}

lac_status lac_dense_convert(const lac_dense *source, lac_value_type type, lac_dense **result)
{
    LAC_REQUIRE(result);
    *result = NULL;
    return LAC_CALL(source, convert(source, type, result));
}
