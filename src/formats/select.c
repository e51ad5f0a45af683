#include "formats/select.h"

#include "core/scan.h"
#include "formats/layout.h"
#include "formats/select_kernels.h"

#include <math.h>

static select_args args_for(const lac_stream *stream, const lac_csr *csr)
{
    return (select_args){csr->offsets,
                         csr->columns,
                         csr->values,
                         .rows = csr->rows,
                         .entries = csr->entries,
                         .run = lac_run_length(stream, csr->entries),
                         .storage = lac_storage(csr->type)};
}

/* Sets *positions to where the entries that stay were, and after them the old number of entries. */
static lac_status apply(lac_arena *memory, lac_arena *scratch, lac_csr *csr, select_args args,
                        bool distinct, void **positions)
{
    lac_stream *stream = memory->stream;
    size_t size = lac_index_size(csr->index);
    int variant = lac_variant(distinct ? LAC_VALUE_AUTO : csr->type, csr->index);
    int64_t kept = 0;
    args.count = csr->entries / MASK_BITS + 1;
    args.masks = lac_take(scratch, args.count, sizeof(uint32_t));
    args.ranks = lac_take(scratch, args.count + 1, size);
    LAC_TRY(scratch->status);
    LAC_TRY(distinct ? LAC_LAUNCH_WITH(stream, select_distinct, variant, &args)
                     : LAC_LAUNCH_WITH(stream, select_wanted, variant, &args));
    LAC_TRY(lac_scan(stream, csr->index, args.ranks, args.count, &kept));
    if (kept == csr->entries)
        return LAC_OK;

    args.to_offsets = lac_take(memory, csr->rows + 1, size);
    args.to_columns = lac_take(memory, kept, size);
    args.to_positions = *positions = lac_take(memory, kept + 1, size);
    LAC_TRY(memory->status);
    args.count = csr->rows + 1;
    LAC_TRY(LAC_LAUNCH_WITH(stream, select_offsets, variant, &args));
    args.count = lac_ceil_div(csr->entries, args.run);
    LAC_TRY(LAC_LAUNCH_WITH(stream, select_entries, variant, &args));
    lac_arena_replace(memory, &csr->offsets, args.to_offsets);
    lac_arena_replace(memory, &csr->columns, args.to_columns);
    csr->entries = kept;
    return LAC_OK;
}

static lac_status select_entries(lac_arena *memory, lac_csr *csr, select_args args, bool distinct,
                                 void **positions)
{
    lac_arena scratch = {.stream = memory->stream};
    lac_status status = apply(memory, &scratch, csr, args, distinct, positions);
    lac_arena_free(&scratch);
    return status;
}

lac_status lac_merge_duplicates(lac_arena *memory, lac_csr *csr, lac_value_map *map)
{
    lac_stream *stream = memory->stream;
    select_args args = args_for(stream, csr);
    int64_t repeats = 0;
    args.ranks = stream->partials;
    args.count = lac_ceil_div(csr->entries, args.run);
    LAC_TRY(lac_fill(stream, args.ranks, 0, 1, sizeof(int64_t)));
    LAC_TRY(
        LAC_LAUNCH_WITH(stream, select_any_repeat, lac_variant(LAC_VALUE_AUTO, csr->index), &args));
    LAC_TRY(lac_read_index(stream, csr->index, args.ranks, 0, &repeats));
    return repeats ? select_entries(memory, csr, args, true, &map->runs) : LAC_OK;
}

lac_status lac_drop_entries(lac_arena *memory, lac_csr *csr, lac_unwanted unwanted,
                            lac_value_map *map)
{
    if (!unwanted.below && !unwanted.diagonal && !unwanted.above && !unwanted.small)
        return LAC_OK;
    select_args args = args_for(memory->stream, csr);
    args.drop_below = unwanted.below;
    args.drop_diagonal = unwanted.diagonal;
    args.drop_above = unwanted.above;
    args.drop_small = unwanted.small;

    /* In single precision the tolerance is rounded down, so that nothing above it goes. */
    float single = (float)unwanted.tolerance;
    args.tolerance =
        lac_real_type(csr->type) == LAC_F64
            ? lac_number(LAC_F64, unwanted.tolerance, 0)
            : lac_number(LAC_F32, single > unwanted.tolerance ? nextafterf(single, 0) : single, 0);
    return select_entries(memory, csr, args, false, &map->positions);
}
