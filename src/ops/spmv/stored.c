/* ELL, Sliced-ELL, BSR and Blocked-ELL in place, on any device: no conversion and no copy. */
#include "ops/spmv/method.h"
#include "ops/spmv/stored_kernels.h"

static bool has_blocks(lac_format format)
{
    return format == LAC_BSR || format == LAC_BLOCKED_ELL;
}

static lac_status analyse(lac_stream *stream, lac_plan *plan)
{
    (void)stream;
    const lac_matrix *matrix = plan->problem.matrices[0];
    lac_format format = matrix->desc.format;
    if (!(has_blocks(format) || format == LAC_ELL || format == LAC_SELL) ||
        plan->problem.ops[0] != LAC_PLAIN || !lac_stored_whole(matrix) ||
        matrix->desc.offset_index != matrix->desc.index)
        return lac_decline("\"stored\" is for plain products with whole ELL, Sliced-ELL, BSR or "
                           "Blocked-ELL matrices");
    if (plan->automatic && lac_spmv_repays_packing(plan))
        return lac_decline("a packed copy is faster");
    return LAC_OK;
}

static lac_status execute(lac_stream *stream, lac_plan *plan, const void *arguments)
{
    const lac_matrix_desc *a = &plan->problem.matrices[0]->desc;
    bool has_offsets = a->format == LAC_SELL || a->format == LAC_BSR;
    stored_args args = {
        .a = {has_offsets ? a->offsets : NULL, a->columns, a->values},
        .vectors = lac_spmv_vectors(arguments),
        .count = a->rows,
        .cols = a->cols,
        .height = has_blocks(a->format)   ? a->block_size
                  : a->format == LAC_SELL ? a->slice_size
                                          : a->rows,
        .width = a->width,
        .factors = lac_spmv_factors(arguments, a->type),
        .base = a->attributes.base,
        .column_major = a->format == LAC_BSR && a->column_major_blocks,
    };
    int variant = lac_variant(a->type, a->index);
    return has_blocks(a->format) ? LAC_LAUNCH_WITH(stream, stored_blocks, variant, &args)
                                 : LAC_LAUNCH_WITH(stream, stored_slices, variant, &args);
}

const lac_method lac_spmv_stored = {
    .name = "stored",
    .operation = &lac_spmv_operation,
    .devices = LAC_ON_ANY,
    .analyse = analyse,
    .execute = execute,
};
