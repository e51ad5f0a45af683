/* SpMM on any GPU: threads to a row for its entries, times threads for its columns. */
#include "formats/rows.h"
#include "gpu/kernels/spmm_kernels.h"
#include "gpu/row_bins.h"
#include "ops/spmm/spmm.h"

typedef struct {
    lac_row_bins bins; /* for skewed rows; else empty */
    void *pieces;
    int shift;
} spmm_state;

/* A small product is bound by latency, so its rows get more threads. Along wide rows of X a warp
 * reads best as one, so there a row gets few threads, and a long one is cut into pieces instead. */
static bin_rules rules_for(const lac_csr *csr, const lac_dense_desc *x)
{
    double work = (double)csr->entries * (double)x->cols;
    if (x->order == LAC_ROW_MAJOR && x->cols >= 4 * COLUMN_TILE) {
        if (work >= 1.5e8)
            return (bin_rules){.per_lane = 192, .piece_length = 192, .most_lanes = 1};
        return (bin_rules){.per_lane = work < 8e6 ? 8 : 32, .piece_length = 128, .most_lanes = 4};
    }
    int per_lane = work < 2e6 ? 4 : work < 8e6 || x->cols <= COLUMN_TILE ? 8 : 32;
    return (bin_rules){.per_lane = per_lane, .piece_length = 4096, .most_lanes = GROUP_SIZE};
}

static lac_status analyse(lac_stream *stream, lac_plan *plan)
{
    const lac_spmm_settings *settings = plan->problem.settings;
    if (settings->y.cols > 1 << 25)
        return lac_decline("X has more than 2²⁵ columns");
    LAC_TRY(lac_spmm_view(stream, plan));
    const lac_view *view = &plan->inputs[0].view;
    const lac_csr *csr = &view->csr;
    spmm_state *state = plan->state;

    bin_rules rules = rules_for(csr, &settings->x);
    int per_lane = rules.per_lane;
    while (1 << state->shift < rules.most_lanes &&
           (csr->rows * per_lane << state->shift) < csr->entries)
        state->shift++;
    int64_t longest = 0;
    LAC_TRY(lac_longest_row(stream, csr, &longest));
    bool one_pattern = !view->members && view->offsets_stride == 0;
    if (longest <= lac_min(3 * per_lane << state->shift, 2 * rules.piece_length) || !one_pattern)
        return LAC_OK;

    LAC_TRY(lac_row_bins_build(&plan->memory, csr, rules, &state->bins));
    state->pieces =
        lac_take(&plan->memory, state->bins.pieces * settings->y.cols * settings->y.batch,
                 lac_value_size(lac_sum_type(csr->type)));
    return plan->memory.status;
}

static lac_status multiply(lac_stream *stream, const spmm_state *state, const lac_spmm_piece *piece)
{
    const lac_row_bins *bins = &state->bins;
    const lac_csr *csr = &piece->csr;
    int64_t tiles = lac_ceil_div(piece->shape.columns, COLUMN_TILE);
    int64_t groups =
        bins->tasks ? bins->groups : lac_ceil_div(csr->rows, GROUP_SIZE >> state->shift);
    LAC_TRY(LAC_LAUNCH(stream, spmm_rows, CSR_VARIANT(csr), CSR_ARRAYS(csr), piece->vectors,
                       bins->tasks, state->pieces, piece->members * groups * tiles, piece->shape,
                       bins->starts, (int)groups, (int)tiles, state->shift));
    const void *split = lac_element(bins->tasks, bins->starts.first_task[SPLIT_BIN],
                                    3 * lac_index_size(csr->index));
    return LAC_LAUNCH(stream, spmm_join, CSR_VARIANT(csr), piece->vectors, split, state->pieces,
                      piece->members * bins->split_rows * piece->shape.columns, piece->shape,
                      bins->split_rows, bins->pieces);
}

static lac_status execute(lac_stream *stream, lac_plan *plan, const void *arguments)
{
    const lac_spmm_args *args = arguments;
    for (int64_t first = 0; first < args->y->desc.batch;) {
        lac_spmm_piece piece = lac_spmm_piece_at(plan, args, first);
        LAC_TRY(multiply(stream, plan->state, &piece));
        first += piece.members;
    }
    return LAC_OK;
}

const lac_method lac_spmm_gpu = {
    .name = "csr",
    .operation = &lac_spmm_operation,
    .devices = LAC_ON_GPU,
    .state_size = sizeof(spmm_state),
    .analyse = analyse,
    .execute = execute,
};
