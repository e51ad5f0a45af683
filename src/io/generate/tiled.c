/* A large matrix with the local structure of a small one. */
#include "core/call.h"
#include "io/generate/generate.h"
#include "io/generate/generate_value_kernels.h"
#include "lacuna/convert.h"
#include "lacuna/generate.h"

static lac_status fill(lac_stream *stream, const lac_matrix_desc *tile, uint64_t seed, lac_csr *csr)
{
    LAC_TRY(lac_generate_offsets(stream, csr));
    int variant = lac_variant(csr->type, csr->index);
    tiled_row_args args = {.tile_offsets = tile->offsets,
                           .tile_columns = tile->columns,
                           .tile_values = tile->values,
                           .offsets = csr->offsets,
                           .count = csr->rows,
                           .tile_rows = tile->rows,
                           .tile_cols = tile->cols,
                           .seed = lac_generate_seed(seed)};
    LAC_TRY(LAC_LAUNCH_WITH(stream, tiled_row, variant, &args));
    LAC_TRY(lac_generate_entries(stream, csr));
    args.columns = csr->columns;
    args.values = csr->values;
    return LAC_LAUNCH_WITH(stream, tiled_row, variant, &args);
}

static lac_status generate_tiled(const lac_matrix *tile, int64_t copies, uint64_t seed,
                                 lac_matrix **matrix)
{
    if (copies < 1)
        return lac_fail(LAC_ERROR_ARGUMENT, "there must be at least one copy of the tile");
    if (tile->desc.batch > 1)
        return lac_fail(LAC_ERROR_ARGUMENT, "a batch cannot be tiled");
    lac_context *context = lac_context_of(tile);
    int64_t entries = 0;
    LAC_TRY(lac_matrix_count_entries(tile, &entries));
    lac_csr csr = {.type = tile->desc.type,
                   .index = tile->desc.index == LAC_I64 ? LAC_I64 : LAC_INDEX_AUTO};
    double order = (double)copies * (double)lac_max(tile->desc.rows, tile->desc.cols);
    LAC_TRY(lac_generate_admit(context, order, (double)copies * (double)entries, 0, &csr));
    csr.rows = copies * tile->desc.rows;
    csr.cols = copies * tile->desc.cols;

    lac_matrix *canonical = NULL;
    LAC_TRY(lac_matrix_convert(tile, &(lac_convert_options){.index = csr.index}, &canonical));
    lac_status status = fill(context->stream, &canonical->desc, seed, &csr);
    lac_matrix_free(canonical);
    return lac_generate_finish(context, status, &csr, matrix);
}

lac_status lac_generate_tiled(const lac_matrix *tile, int64_t copies, uint64_t seed,
                              lac_matrix **matrix)
{
    LAC_REQUIRE(matrix);
    *matrix = NULL;
    return LAC_CALL(tile, generate_tiled(tile, copies, seed, matrix));
}
