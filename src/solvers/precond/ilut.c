#include "solvers/precond/ilut.h"

#include "core/memory.h"
#include "solvers/precond/ilut_kernels.h"

static lac_status download(lac_stream *stream, lac_arena *host, const void *array, int64_t count,
                           size_t size, const void **copy)
{
    *copy = array;
    if (lac_on_cpu(stream))
        return LAC_OK;
    void *block = lac_take(host, count, size);
    *copy = block;
    return block ? lac_download(stream, block, array, count, size) : host->status;
}

static lac_status factor(lac_stream *stream, lac_arena *host, const lac_csr *a, double tolerance,
                         int fill, lac_matrix **factors)
{
    size_t index = lac_index_size(a->index), value = lac_value_size(a->type);
    double most = (double)fill * (double)a->entries + 3 * (double)a->rows;
    if (most > (a->index == LAC_I32 ? INT32_MAX : 0x1p60))
        return lac_fail(LAC_ERROR_UNAVAILABLE, "ilut's factors may need more than the indices can "
                                               "count; use 64-bit ones or less fill");
    ilut_factor_args args = {.count = 1, .rows = a->rows, .fill = fill, .tolerance = tolerance};
    LAC_TRY(download(stream, host, a->offsets, a->rows + 1, index, &args.offsets));
    LAC_TRY(download(stream, host, a->columns, a->entries, index, &args.columns));
    LAC_TRY(download(stream, host, a->values, a->entries, value, &args.values));
    args.lu_offsets = lac_take(host, a->rows + 1, index);
    args.lu_columns = lac_take(host, (int64_t)most, index);
    args.lu_values = lac_take(host, (int64_t)most, value);
    args.diagonals = lac_take(host, a->rows, index);
    args.row = lac_take(host, a->rows, value);
    args.seen = lac_take_zeros(host, a->rows, index);
    args.pending = lac_take(host, a->rows, index);
    args.kept = lac_take(host, a->rows, index);
    LAC_TRY(host->status);
    LAC_TRY(LAC_LAUNCH_WITH(host->stream, ilut_factor, lac_variant(a->type, a->index), &args));

    lac_matrix_desc desc = {LAC_CSR,
                            a->type,
                            a->index,
                            a->rows,
                            a->cols,
                            .offsets = args.lu_offsets,
                            .columns = args.lu_columns,
                            .values = args.lu_values};
    LAC_TRY(lac_read_index(host->stream, a->index, desc.offsets, a->rows, &desc.entries));
    return lac_matrix_create(lac_context_of(stream), &desc, factors);
}

lac_status lac_ilut_factors(lac_stream *stream, const lac_csr *a, double tolerance, int fill,
                            lac_matrix **factors)
{
    lac_context *host = NULL;
    LAC_TRY(lac_host_context(lac_context_of(stream), &host));
    lac_arena scratch = {.stream = host->stream};
    lac_status status = factor(stream, &scratch, a, tolerance, fill, factors);
    lac_arena_free(&scratch);
    lac_context_free(host);
    return status;
}
