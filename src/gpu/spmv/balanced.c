/* CSR in place, with threads shared out by row length: for skewed rows. */
#include "core/scan.h"
#include "gpu/spmv/spmv.h"

static lac_status build(lac_plan *plan, lac_arena *scratch, const lac_csr *csr, int64_t shortest,
                        lac_row_bins *bins)
{
    lac_stream *stream = scratch->stream;
    size_t index_size = lac_index_size(csr->index);
    int64_t tiles = lac_ceil_div(csr->rows, BIN_TILE), places = (SPLIT_BIN + 1) * tiles, tasks = 0;
    bin_rows_args binning = {
        .offsets = csr->offsets,
        .places = lac_take_zeros(scratch, places + 1, index_size),
        .count = tiles,
        .rows = csr->rows,
        .shortest = shortest,
        /* A small product is bound by latency, so it spreads out; a large one by throughput. */
        .per_lane = csr->entries < 2000000 ? LOAD_BATCH : 2 * LOAD_BATCH,
    };
    LAC_TRY(scratch->status);
    LAC_TRY(LAC_LAUNCH_WITH(stream, bin_count, CSR_VARIANT(csr), &binning));
    LAC_TRY(lac_scan(stream, csr->index, binning.places, places, &tasks));

    spmv_binned_args *args = &bins->args;
    *args = (spmv_binned_args){.a = CSR_ARRAYS(csr)};
    for (int bin = 0; bin < ROW_BINS && tasks > 0; bin++) {
        int64_t *first = &args->first_task[bin];
        LAC_TRY(lac_read_index(stream, csr->index, binning.places, (bin + 1) * tiles, &first[1]));
        args->first_group[bin] = (int32_t)args->count;
        args->count += lac_ceil_div(first[1] - first[0], bin ? 1 << (bin - 1) : 1);
    }
    bins->split_rows = tasks - args->first_task[SPLIT_BIN];
    args->tasks = binning.tasks = lac_take(&plan->memory, tasks, 3 * index_size);
    args->pieces = lac_take(&plan->memory, args->first_task[1], lac_value_size(csr->type));
    LAC_TRY(plan->memory.status);
    return LAC_LAUNCH_WITH(stream, bin_fill, CSR_VARIANT(csr), &binning);
}

lac_status lac_row_bins_build(lac_plan *plan, const lac_csr *csr, int64_t shortest,
                              lac_row_bins *bins)
{
    lac_arena scratch = {.stream = plan->memory.stream};
    lac_status status = build(plan, &scratch, csr, shortest, bins);
    lac_arena_free(&scratch);
    return status;
}

lac_status lac_row_bins_multiply(lac_stream *stream, const lac_csr *csr, const lac_row_bins *bins,
                                 const lac_spmv_args *args)
{
    spmv_binned_args all = bins->args;
    all.vectors = lac_spmv_vectors(args);
    all.factors = lac_spmv_factors(args, csr->type);
    LAC_TRY(LAC_LAUNCH_WITH(stream, spmv_binned, CSR_VARIANT(csr), &all));
    all.count = bins->split_rows;
    return LAC_LAUNCH_WITH(stream, spmv_join, CSR_VARIANT(csr), &all);
}

static lac_status analyse(lac_stream *stream, lac_plan *plan)
{
    const lac_csr *csr = NULL;
    LAC_TRY(lac_spmv_view(stream, plan, &csr));
    return lac_row_bins_build(plan, csr, 0, plan->state);
}

static lac_status execute(lac_stream *stream, lac_plan *plan, const void *args)
{
    return lac_row_bins_multiply(stream, lac_plan_csr(plan, 0), plan->state, args);
}

const lac_method lac_spmv_balanced = {
    .name = "balanced",
    .operation = &lac_spmv_operation,
    .devices = LAC_ON_GPU,
    .state_size = sizeof(lac_row_bins),
    .analyse = analyse,
    .execute = execute,
};
