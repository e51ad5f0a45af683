/* The symbolic phase of a product on a GPU. */
#include "core/scan.h"
#include "gpu/kernels/spgemm_plan_kernels.h"
#include "gpu/spgemm/spgemm.h"

/* Whether finding like rows can save more than its launches and waits cost. A row of C takes about
 * as long as 30 multiplications. */
static bool repays_leaders(const lac_stage *stage)
{
    double multiplications = (double)stage->a.entries * lac_mean_row(&stage->b);
    return stage->repeated || multiplications + 30 * (double)stage->c.rows >= 15e6;
}

static lac_status find_leaders(lac_arena *scratch, const lac_stage *stage, lac_leaders *leaders)
{
    lac_stream *stream = scratch->stream;
    const lac_csr *c = &stage->c;
    *leaders = (lac_leaders){.count = c->rows};
    if (!repays_leaders(stage))
        return LAC_OK;
    LAC_TRY(lac_find_shifts(scratch, &stage->b, &leaders->shifts));
    leaders_args args = {lac_stage_patterns(stage), .shifts = leaders->shifts, .count = c->rows};
    args.leaders.ranks = lac_take(scratch, c->rows + 1, lac_index_size(c->index));
    args.anchors = leaders->anchors = lac_take(scratch, c->rows, lac_index_size(c->index));
    int64_t count = 0;
    LAC_TRY(scratch->status);
    LAC_TRY(LAC_LAUNCH_WITH(stream, mark_leader, CSR_VARIANT(c), &args));
    LAC_TRY(lac_scan(stream, c->index, args.leaders.ranks, c->rows, &count));
    if (4 * count > 3 * c->rows) {
        leaders->shifts = NULL;
        return LAC_OK;
    }
    args.leaders.rows = lac_take(scratch, count, lac_index_size(c->index));
    LAC_TRY(scratch->status);
    leaders->rows = args.leaders;
    leaders->count = count;
    return LAC_LAUNCH_WITH(stream, list_leader, CSR_VARIANT(c), &args);
}

/* Counts or fills the leaders' rows. */
static lac_status unite_rows(lac_stream *stream, const lac_stage *stage, row_union_args *pass)
{
    enum { GROUPS_PER_UNIT = 8 };
    int variant = CSR_VARIANT(&stage->c);
    pass->m = lac_stage_patterns(stage);
    pass->count = lac_ceil_div(pass->leader_count, HASH_THREADS / pass->lanes);
    LAC_TRY(LAC_LAUNCH_WITH(stream, hash_rows, variant, pass));
    pass->count = lac_min(pass->leader_count, GROUPS_PER_UNIT * lac_context_of(stream)->units);
    return LAC_LAUNCH_WITH(stream, bitmap_rows, variant, pass);
}

lac_status lac_spgemm_count(lac_arena *scratch, const lac_stage *stage, lac_leaders *leaders,
                            row_union_args *pass)
{
    lac_stream *stream = scratch->stream;
    const lac_csr *a = &stage->a, *b = &stage->b;
    size_t size = lac_index_size(a->index);
    LAC_TRY(find_leaders(scratch, stage, leaders));
    /* Packing reads all of B, and pays if the leaders read it several times over. */
    double reads = (double)leaders->count * lac_mean_row(a) / (double)b->rows;
    bool packs = lac_mean_row(b) >= 6 && reads >= 6;
    double row_words = lac_mean_row(b) / (packs ? 3 : 1);
    int64_t words = lac_ceil_div(b->cols, 32);
    int32_t lanes = lac_lanes_for(lac_mean_row(a) * lac_mean_row(b) / 4, FEWEST_LANES,
                                  lac_mean_row(a) * row_words > 600 ? 2 * WARP : WARP);
    void *counters = lac_take(scratch, ROW_COUNTERS + leaders->count, size);
    LAC_TRY(scratch->status);
    *pass = (row_union_args){
        .leaders = leaders->rows,
        .long_rows = lac_element(counters, ROW_COUNTERS, size),
        .counters = counters,
        .leader_count = leaders->count,
        .words = words,
        .lanes = lanes,
        .row_lanes = lac_lanes_for(row_words / 2, 1, lanes / 4),
        .run = lac_lanes_for((double)words / GROUP_SIZE, 1, MOST_BITMAP_WORDS / GROUP_SIZE),
    };
    LAC_TRY(packs ? lac_pack_rows(scratch, b, &pass->packed) : LAC_OK);
    LAC_TRY(lac_fill(stream, counters, 0, ROW_COUNTERS, size));
    LAC_TRY(unite_rows(stream, stage, pass));
    return LAC_LAUNCH(stream, follow_length, CSR_VARIANT(a), pass->m, pass->leaders,
                      .count = pass->leaders.ranks ? a->rows : 0);
}

lac_status lac_spgemm_fill(lac_stream *stream, const lac_stage *stage, const lac_leaders *leaders,
                           row_union_args *pass)
{
    const lac_csr *c = &stage->c;
    int32_t lanes = lac_lanes_for(lac_mean_row(c) / 4, 1, WARP);
    LAC_TRY(unite_rows(stream, stage, pass));
    return LAC_LAUNCH(stream, follow_columns, CSR_VARIANT(c), pass->m, pass->leaders,
                      .anchors = leaders->anchors,
                      .count = pass->leaders.ranks ? c->rows * lanes : 0, .lanes = lanes);
}
