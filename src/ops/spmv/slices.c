#include "ops/spmv/slices.h"

#include "core/scan.h"
#include "ops/spmv/slice_pattern_kernels.h"
#include "ops/spmv/slice_values_kernels.h"

lac_status lac_slices_refresh(lac_stream *stream, lac_plan *plan)
{
    const lac_csr *csr = lac_plan_csr(plan, 0);
    const lac_slices *slices = plan->state;
    slice_values_args args = {CSR_ARRAYS(csr), slices->arrays, csr->rows};
    LAC_TRY(LAC_LAUNCH_WITH(stream, slice_propose, CSR_VARIANT(csr), &args));
    LAC_TRY(LAC_LAUNCH_WITH(stream, slice_compare, CSR_VARIANT(csr), &args));
    return LAC_LAUNCH_WITH(stream, slice_pack, CSR_VARIANT(csr), &args);
}

static lac_status lay_out(lac_plan *plan, lac_arena *scratch, const lac_csr *csr,
                          lac_slices_judge *suits, lac_slices *slices)
{
    lac_stream *stream = scratch->stream;
    int64_t count = slices->count = lac_ceil_div(csr->rows, SLICE_ROWS);
    int64_t mean = csr->entries / lac_max(csr->rows, 1);
    slices->longest = lac_min(32 + 4 * mean, 1024);
    slice_arrays *arrays = &slices->arrays;
    arrays->slices = lac_take(&plan->memory, count, sizeof(slice_t));
    LAC_TRY(plan->memory.status);
    int64_t *counts = lac_take(scratch, 5 * (count + 1), sizeof(int64_t));
    LAC_TRY(scratch->status);
    slice_pattern_args args = {CSR_ARRAYS(csr),
                               *arrays,
                               counts,
                               counts + (count + 1),
                               counts + 2 * (count + 1),
                               counts + 3 * (count + 1),
                               counts + 4 * (count + 1),
                               count,
                               csr->rows,
                               slices->longest};

    int64_t batches = 0, narrow = 0, wide = 0;
    LAC_TRY(LAC_LAUNCH_WITH(stream, slice_choose, CSR_VARIANT(csr), &args));
    LAC_TRY(lac_scan(stream, LAC_I64, args.batches, count, &batches));
    LAC_TRY(lac_scan(stream, LAC_I64, args.narrow, count, &narrow));
    LAC_TRY(lac_scan(stream, LAC_I64, args.wide, count, &wide));
    LAC_TRY(lac_scan(stream, LAC_I64, args.entries, count, &slices->entries));
    LAC_TRY(lac_scan(stream, LAC_I64, args.diagonal, count, &slices->diagonal_entries));
    slices->shifted_entries = slices->entries - narrow - wide;
    slices->slots = batches * SLOT_BATCH;
    if (batches > INT32_MAX || (plan->automatic && !suits(csr, slices)))
        return lac_decline("the rows do not fill their slices");

    size_t value_size = lac_value_size(csr->type);
    arrays->slots = lac_take(&plan->memory, slices->slots, sizeof(slot_t));
    arrays->narrow = lac_take(&plan->memory, narrow, sizeof(uint16_t));
    arrays->wide = lac_take(&plan->memory, wide, sizeof(int32_t));
    arrays->values = lac_take(&plan->memory, csr->entries, value_size);
    arrays->slot_values = lac_take_zeros(&plan->memory, slices->slots, value_size);
    LAC_TRY(plan->memory.status);
    args.layout = *arrays;
    LAC_TRY(LAC_LAUNCH_WITH(stream, slice_describe, CSR_VARIANT(csr), &args));
    return lac_slices_refresh(stream, plan);
}

lac_status lac_slices_build(lac_stream *stream, lac_plan *plan, lac_slices_judge *suits,
                            lac_slices *slices)
{
    const lac_csr *csr = NULL;
    LAC_TRY(lac_spmv_view_to_pack(stream, plan, &csr));
    lac_arena scratch = {.stream = stream};
    lac_status status = lay_out(plan, &scratch, csr, suits, slices);
    lac_arena_free(&scratch);
    return status;
}
