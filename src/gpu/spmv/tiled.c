/* CSR's values in place, in tiles of equally many entries: for large matrices with any rows. */
#include "gpu/kernels/spmv_tiled_kernels.h"
#include "gpu/spmv/spmv.h"
#include "ops/vector/vector.h"

static lac_status read_figure(lac_stream *stream, const lac_csr *csr, int figure, int64_t *value)
{
    return lac_read_index(stream, csr->index, stream->partials, figure, value);
}

/* Keeps 16-bit columns unless too many are far: each of those costs a sector. */
static lac_status compress(lac_stream *stream, lac_plan *plan, tile_pattern_args *args)
{
    const lac_csr *csr = lac_plan_csr(plan, 0);
    spmv_tiled_args *state = plan->state;
    args->count = csr->entries;
    args->near = lac_take(&plan->memory, csr->entries, sizeof(uint16_t));
    LAC_TRY(plan->memory.status);
    int64_t far = 0;
    LAC_TRY(LAC_LAUNCH_WITH(stream, tile_compress, CSR_VARIANT(csr), args));
    LAC_TRY(read_figure(stream, csr, TILE_FAR_COLUMNS, &far));
    if (far <= csr->entries / 10)
        state->near = args->near;
    else
        lac_free(stream, lac_arena_keep(&plan->memory, args->near));
    return LAC_OK;
}

static lac_status analyse(lac_stream *stream, lac_plan *plan)
{
    const lac_csr *csr = NULL;
    LAC_TRY(lac_spmv_view(stream, plan, &csr));
    if (plan->automatic && csr->entries < LAC_LARGE_SPMV)
        return lac_decline("the matrix is small");
    size_t value_size = lac_value_size(csr->type);
    int64_t length = GROUP_SIZE * THREAD_ENTRIES(value_size), most_rows = 0;
    int64_t count = lac_ceil_div(csr->entries, length);
    tile_pattern_args args = {CSR_ARRAYS(csr),
                              lac_take(&plan->memory, count, sizeof(tile_t)),
                              NULL,
                              stream->partials,
                              count,
                              csr->rows,
                              csr->entries};
    spmv_tiled_args *state = plan->state;
    *state = (spmv_tiled_args){.a = args.a,
                               .tiles = args.tiles,
                               .tails = lac_take(&plan->memory, count, value_size),
                               .count = count,
                               .entries = csr->entries};
    LAC_TRY(plan->memory.status);
    LAC_TRY(lac_fill(stream, args.figures, 0, TILE_FIGURES, sizeof(int64_t)));
    LAC_TRY(LAC_LAUNCH_WITH(stream, tile_describe, CSR_VARIANT(csr), &args));
    LAC_TRY(read_figure(stream, csr, TILE_MOST_ROWS, &most_rows));
    if (plan->automatic && most_rows > length + csr->entries / 1000)
        return lac_decline("one group would be left with a long run of empty rows");
    return plan->uses < 10 ? LAC_OK : compress(stream, plan, &args);
}

static lac_status execute(lac_stream *stream, lac_plan *plan, const void *arguments)
{
    const lac_csr *csr = lac_plan_csr(plan, 0);
    const lac_spmv_args *args = arguments;
    if (csr->entries == 0)
        return lac_array_axpby(stream, csr->type, csr->rows, lac_real(0), NULL, args->beta,
                               args->y);
    spmv_tiled_args all = *(const spmv_tiled_args *)plan->state;
    all.vectors = lac_spmv_vectors(args);
    all.factors = lac_spmv_factors(args, csr->type);
    LAC_TRY(LAC_LAUNCH_WITH(stream, spmv_tiled, CSR_VARIANT(csr), &all));
    return LAC_LAUNCH_WITH(stream, spmv_tails, CSR_VARIANT(csr), &all);
}

const lac_method lac_spmv_tiled = {
    .name = "tiled",
    .operation = &lac_spmv_operation,
    .devices = LAC_ON_GPU,
    .state_size = sizeof(spmv_tiled_args),
    .analyse = analyse,
    .execute = execute,
};
