/* Stencils by their diagonals (see kernels/diagonal_layout.h); long irregular rows are binned. */
#include "gpu/kernels/diagonal_layout_kernels.h"
#include "gpu/kernels/spmv_diagonal_kernels.h"
#include "gpu/spmv/spmv.h"

/* With several rows to a thread, fewer would not fill the card. */
enum { FEWEST_ROWS = 200000 };

typedef struct {
    diagonal_layout_args args;
    int64_t irregular_entries;
    lac_binned_spmv long_rows;
} diagonal_state;

static lac_status refresh(lac_stream *stream, lac_plan *plan)
{
    const lac_csr *csr = lac_plan_csr(plan, 0);
    diagonal_layout_args args = ((const diagonal_state *)plan->state)->args;
    LAC_TRY(lac_fill(stream, args.flags, 0, DIAGONAL_FLAGS, lac_index_size(csr->index)));
    LAC_TRY(LAC_LAUNCH_WITH(stream, diagonal_pack, CSR_VARIANT(csr), &args));
    LAC_TRY(LAC_LAUNCH_WITH(stream, diagonal_compare, CSR_VARIANT(csr), &args));
    args.count = 1;
    return LAC_LAUNCH_WITH(stream, diagonal_order, CSR_VARIANT(csr), &args);
}

/* Leaves args->stencil at the sample that covers the most, and copies that to the host. */
static lac_status find_stencil(lac_stream *stream, const lac_csr *csr, diagonal_layout_args *args,
                               stencil_t *best)
{
    stencil_t samples[STENCIL_SAMPLES];
    args->count = STENCIL_SAMPLES;
    LAC_TRY(LAC_LAUNCH_WITH(stream, stencil_propose, CSR_VARIANT(csr), args));
    LAC_TRY(lac_download(stream, samples, args->stencil, STENCIL_SAMPLES, sizeof *samples));
    int chosen = 0;
    for (int i = 1; i < STENCIL_SAMPLES; i++)
        chosen = samples[i].score > samples[chosen].score ? i : chosen;
    *best = samples[chosen];
    args->stencil += chosen;
    args->count = csr->rows;
    return LAC_OK;
}

static lac_status lay_out(lac_stream *stream, lac_plan *plan)
{
    const lac_csr *csr = NULL;
    LAC_TRY(lac_spmv_view_to_pack(stream, plan, &csr));
    if (csr->entries == 0 || csr->entries > MOST_DIAGONALS * csr->rows)
        return lac_decline("the rows follow no stencil of at most %d points", MOST_DIAGONALS);
    diagonal_state *state = plan->state;
    diagonal_layout_args *args = &state->args;
    lac_arena *memory = &plan->memory;
    /* An odd multiple of 32 keeps the diagonals aligned, and off each other's cache sets. */
    *args = (diagonal_layout_args){
        CSR_ARRAYS(csr),
        .shape = {.rows = csr->rows, .pitch = (lac_ceil_div(csr->rows, 32) | 1) * 32}};
    args->stencil = lac_take_zeros(memory, STENCIL_SAMPLES, sizeof(stencil_t));
    LAC_TRY(memory->status);
    stencil_t stencil;
    LAC_TRY(find_stencil(stream, csr, args, &stencil));
    if (stencil.count == 0 || 3 * stencil.score < 2 * STENCIL_SAMPLES * stencil.count)
        return lac_decline("the rows follow no stencil of at most %d points", MOST_DIAGONALS);

    args->layout.masks = lac_take(memory, csr->rows, sizeof(uint32_t));
    args->flags = lac_take_zeros(memory, DIAGONAL_FLAGS, lac_index_size(csr->index));
    LAC_TRY(memory->status);
    LAC_TRY(LAC_LAUNCH_WITH(stream, diagonal_mark, CSR_VARIANT(csr), args));
    LAC_TRY(lac_read_index(stream, csr->index, args->flags, IRREGULAR_ENTRIES,
                           &state->irregular_entries));
    if (plan->automatic && state->irregular_entries > csr->entries / 25)
        return lac_decline("too many rows leave the stencil");

    args->shape.first_inside = lac_max(-stencil.offsets[0], 0);
    args->shape.last_inside =
        lac_min(csr->rows, csr->cols - lac_max(stencil.offsets[stencil.count - 1], 0));
    args->shape.pairs = (stencil.count + 1) / 2;
    args->layout.diagonals = lac_take(memory, stencil.count + 1, sizeof(diagonal_t));
    args->layout.constants = lac_take(memory, stencil.count, lac_value_size(csr->type));
    args->layout.values =
        lac_take(memory, stencil.count * args->shape.pitch, lac_value_size(csr->type));
    LAC_TRY(memory->status);
    return refresh(stream, plan);
}

static lac_status analyse(lac_stream *stream, lac_plan *plan)
{
    if (plan->automatic && plan->problem.matrices[0]->desc.rows < FEWEST_ROWS)
        return lac_decline("the matrix is small");
    diagonal_state *state = plan->state;
    LAC_TRY(lay_out(stream, plan));
    if (state->irregular_entries <= LONGEST_INLINE)
        return LAC_OK;
    return lac_binned_spmv_prepare(plan, lac_plan_csr(plan, 0), LONGEST_INLINE + 1,
                                   &state->long_rows);
}

static lac_status execute(lac_stream *stream, lac_plan *plan, const void *args)
{
    const lac_csr *csr = lac_plan_csr(plan, 0);
    const diagonal_state *state = plan->state;
    const diagonal_layout_args *built = &state->args;
    int64_t threads = lac_ceil_div(csr->rows, ROWS_EACH * GROUP_SIZE) * GROUP_SIZE;
    LAC_TRY(LAC_LAUNCH(stream, spmv_diagonal, CSR_VARIANT(csr), built->a, built->layout,
                       lac_spmv_vectors(args), threads, built->shape,
                       lac_spmv_factors(args, csr->type)));
    return lac_binned_spmv_run(stream, csr, &state->long_rows, args);
}

const lac_method lac_spmv_gpu_diagonal = {
    .name = "diagonal",
    .operation = &lac_spmv_operation,
    .devices = LAC_ON_GPU,
    .state_size = sizeof(diagonal_state),
    .analyse = analyse,
    .refresh = refresh,
    .execute = execute,
};
