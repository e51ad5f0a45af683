/* Triangular solves and incomplete factorisations on CUDA, each in one launch. They read the
 * matrix's values in place. */
#include "gpu/kernels/factor_flow_kernels.h"
#include "gpu/kernels/trsv_flow_kernels.h"
#include "gpu/triangular/levels.h"
#include "ops/factor/method.h"
#include "ops/trsv/method.h"

enum {
    TICKET_VALUES = 32, /* the ticket's room before the solutions, so that one fill serves both */
    /* Columns are solved side by side, up to these limits, beyond which the device is full. */
    MOST_COLUMNS = 128,
    MOST_SOLVED = 1 << 26,
    /* Where more groups than this share a level, each takes several columns on one load of its
       rows. */
    GROUPS_PER_LEVEL = 16,
    MOST_REPEATS = 8,
    /* On fewer rows, a factorisation gains less from their levels than finding those costs. */
    LEAST_LEVELLED_ROWS = 30000,
};

typedef struct {
    lac_levels levels;
    void *sources;
    void *work;
    int64_t width;
} flow_state;

static lac_status analyse_trsv(lac_stream *stream, lac_plan *plan)
{
    flow_state *state = plan->state;
    lac_csr_triangle triangle;
    LAC_TRY(lac_trsv_view(stream, plan, &triangle));
    const lac_csr *csr = triangle.csr;
    LAC_TRY(lac_find_levels(&plan->memory, triangle, (lac_lane_rule){TRSV_PER_LANE, false},
                            &state->levels));
    LAC_TRY(lac_slice_levels(&plan->memory, triangle, &state->levels));
    LAC_TRY(lac_find_sources(&plan->memory, triangle, &state->levels, &state->sources));
    state->width = lac_trsv_width(plan, lac_min(MOST_COLUMNS, MOST_SOLVED / (csr->rows + 1)));
    state->work = lac_take(&plan->memory, TICKET_VALUES + csr->rows * state->width,
                           lac_value_size(csr->type));
    return plan->memory.status;
}

static lac_status execute_trsv(lac_stream *stream, lac_plan *plan, const void *arguments)
{
    const flow_state *state = plan->state;
    const lac_trsv_args *args = arguments;
    lac_csr_triangle triangle = lac_trsv_triangle(plan);
    const lac_csr *csr = triangle.csr;
    size_t size = lac_value_size(csr->type);
    int64_t groups = lac_ceil_div(state->levels.slices, TRSV_FLOW_SLICES);
    for (int64_t first = 0; first < args->columns; first += state->width) {
        lac_trsv_args panel = lac_trsv_panel(args, csr->type, first, state->width);
        LAC_TRY(lac_fill(stream, state->work, UNSET_BYTE, TICKET_VALUES + csr->rows * panel.columns,
                         size));
        int64_t busy = groups * panel.columns / lac_max(state->levels.count, 1);
        int64_t repeats = lac_max(1, lac_min(busy / GROUPS_PER_LEVEL, MOST_REPEATS));
        LAC_TRY(LAC_LAUNCH(stream, trsv_flow, CSR_VARIANT(csr), csr->values, state->sources,
                           state->levels.arrays, lac_trsv_vectors(&panel), state->work,
                           lac_element(state->work, TICKET_VALUES, size),
                           groups * lac_ceil_div(panel.columns, repeats), state->levels.slices,
                           repeats, triangle.shape, lac_trsv_layout(&panel, csr->type)));
    }
    return LAC_OK;
}

const lac_method lac_trsv_flow = {
    .name = "flow",
    .operation = &lac_trsv_operation,
    .devices = LAC_ON_CUDA,
    .state_size = sizeof(flow_state),
    .analyse = analyse_trsv,
    .execute = execute_trsv,
};

static lac_status analyse_factor(lac_stream *stream, lac_plan *plan)
{
    lac_levels *levels = plan->state;
    lac_csr_triangle triangle;
    LAC_TRY(lac_factor_view(stream, plan, &triangle));
    levels->slices = triangle.csr->rows;
    if (triangle.csr->rows < LEAST_LEVELLED_ROWS)
        return LAC_OK;
    LAC_TRY(
        lac_find_levels(&plan->memory, triangle, (lac_lane_rule){FACTOR_PER_LANE, true}, levels));
    return lac_slice_levels(&plan->memory, triangle, levels);
}

static lac_status launch_factor(lac_arena *scratch, lac_plan *plan, const lac_factor_args *args)
{
    const lac_levels *levels = plan->state;
    const lac_factor_settings *settings = plan->problem.settings;
    const lac_csr *csr = lac_plan_csr(plan, 0);
    lac_stream *stream = scratch->stream;
    size_t size = lac_value_size(csr->type);
    void *ticket = lac_take(scratch, 1, sizeof(int64_t));
    void *rows = settings->longest_row > FACTOR_LONGEST_SHARED
                     ? lac_take(scratch, csr->entries, size)
                     : NULL;
    LAC_TRY(scratch->status);
    LAC_TRY(lac_fill(stream, ticket, UNSET_BYTE, 1, sizeof(int64_t)));
    LAC_TRY(lac_fill(stream, args->arrays.values, UNSET_BYTE, csr->entries, size));
    /* A row starts early enough to take in its older pivot rows before its turn. */
    return LAC_LAUNCH(stream, factor_flow, CSR_VARIANT(csr), args->arrays, levels->arrays, ticket,
                      rows, lac_ceil_div(levels->slices, FACTOR_FLOW_SLICES), levels->slices,
                      2 + settings->longest_row, args->rules);
}

static lac_status execute_factor(lac_stream *stream, lac_plan *plan, const void *arguments)
{
    lac_arena scratch = {.stream = stream};
    lac_status status = launch_factor(&scratch, plan, arguments);
    lac_arena_free(&scratch);
    return status;
}

FACTOR_METHODS(flow, .name = "flow", .devices = LAC_ON_CUDA, .state_size = sizeof(lac_levels),
               .analyse = analyse_factor, .execute = execute_factor);
