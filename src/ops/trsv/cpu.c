/* The CPU methods of the triangular solve. */
#include "core/scan.h"
#include "ops/trsv/method.h"
#include "ops/trsv/trsv_cpu_kernels.h"

enum { GRAIN = 20000, REPAYING_USES = 16 };

typedef struct {
    sweep_plan sweeps;
    packed_triangle packed;
    int64_t fault; /* of the view's index type */
} cpu_state;

static trsv_cpu_args matrix_arguments(const lac_plan *plan, int64_t count)
{
    cpu_state *state = plan->state;
    lac_csr_triangle triangle = lac_trsv_triangle(plan);
    state->fault = 0;
    return (trsv_cpu_args){.a = CSR_ARRAYS(triangle.csr),
                           .packed = state->packed,
                           .sweeps = &state->sweeps,
                           .fault = &state->fault,
                           .count = count,
                           .shape = triangle.shape,
                           .op = (int)plan->problem.ops[0]};
}

static trsv_cpu_args arguments(const lac_plan *plan, const lac_trsv_args *args)
{
    const cpu_state *state = plan->state;
    const lac_csr *csr = lac_plan_csr(plan, 0);
    int64_t parts = state->sweeps.threads;
    if (parts == 1 && args->columns > 1) {
        int64_t grain = GRAIN / (csr->entries + csr->rows + 1) + 1;
        parts = lac_threads_for(lac_context_of(plan), args->columns, grain);
    }
    trsv_cpu_args all = matrix_arguments(plan, parts);
    all.vectors = lac_trsv_vectors(args);
    all.layout = lac_trsv_layout(args, csr->type);
    return all;
}

/* The reference applies op itself, so it also checks the transposed views of the others. */
static lac_status analyse_reference(lac_stream *stream, lac_plan *plan)
{
    const lac_csr *csr = NULL;
    return lac_plan_view(stream, plan, 0, LAC_PLAIN, &csr);
}

static lac_status execute_reference(lac_stream *stream, lac_plan *plan, const void *args)
{
    LAC_TRY(lac_check_pivots(stream, lac_trsv_triangle(plan)));
    trsv_cpu_args all = arguments(plan, args);
    all.count = 1;
    return LAC_LAUNCH_WITH(stream, trsv_reference, CSR_VARIANT(lac_plan_csr(plan, 0)), &all);
}

const lac_method lac_trsv_reference = {
    .name = "reference",
    .operation = &lac_trsv_operation,
    .devices = LAC_ON_CPU,
    .named_only = true,
    .state_size = sizeof(cpu_state),
    .analyse = analyse_reference,
    .execute = execute_reference,
};

static lac_status analyse_csr(lac_stream *stream, lac_plan *plan)
{
    cpu_state *state = plan->state;
    lac_csr_triangle triangle;
    LAC_TRY(lac_trsv_view(stream, plan, &triangle));
    state->sweeps = LAC_NO_SWEEPS;
    if (plan->uses < REPAYING_USES)
        return LAC_OK;
    return lac_plan_sweeps(&plan->memory, triangle, 1, &state->sweeps);
}

static lac_status execute_csr(lac_stream *stream, lac_plan *plan, const void *args)
{
    const lac_csr *csr = lac_plan_csr(plan, 0);
    trsv_cpu_args all = arguments(plan, args);
    LAC_TRY(lac_rewind_sweeps(stream, all.sweeps));
    LAC_TRY(LAC_LAUNCH_WITH(stream, trsv_csr, CSR_VARIANT(csr), &all));
    return lac_read_pivot_status(stream, csr->index, all.fault, csr->rows, "is zero or absent");
}

const lac_method lac_trsv_cpu_csr = {
    .name = "csr",
    .operation = &lac_trsv_operation,
    .devices = LAC_ON_CPU,
    .state_size = sizeof(cpu_state),
    .analyse = analyse_csr,
    .execute = execute_csr,
};

static lac_status refresh_packed(lac_stream *stream, lac_plan *plan)
{
    const cpu_state *state = plan->state;
    lac_csr_triangle triangle = lac_trsv_triangle(plan);
    trsv_cpu_args all = matrix_arguments(plan, triangle.csr->rows);
    LAC_TRY(LAC_LAUNCH_WITH(stream, trsv_pack_values, CSR_VARIANT(triangle.csr), &all));
    if (!state->fault)
        return LAC_OK;
    LAC_TRY(lac_check_pivots(stream, triangle));
    return lac_decline("a pivot is too large or too small to be inverted");
}

static lac_status analyse_packed(lac_stream *stream, lac_plan *plan)
{
    if (plan->automatic && (!plan->problem.matrices[0]->announced || plan->uses < REPAYING_USES))
        return lac_decline("a copy of the values would not pay");
    cpu_state *state = plan->state;
    packed_triangle *packed = &state->packed;
    lac_csr_triangle triangle;
    LAC_TRY(lac_trsv_view(stream, plan, &triangle));
    const lac_csr *csr = triangle.csr;
    size_t index = lac_index_size(csr->index), value = lac_value_size(csr->type);
    LAC_TRY(lac_plan_sweeps(&plan->memory, triangle, 1, &state->sweeps));
    packed->rows = lac_take(&plan->memory, csr->rows, index);
    packed->offsets = lac_take(&plan->memory, csr->rows + 1, index);
    LAC_TRY(plan->memory.status);

    int64_t entries = 0;
    trsv_cpu_args all =
        matrix_arguments(plan, lac_threads_for(lac_context_of(plan), csr->entries, GRAIN));
    LAC_TRY(LAC_LAUNCH_WITH(stream, trsv_pack_order, CSR_VARIANT(csr), &all));
    LAC_TRY(lac_scan(stream, csr->index, packed->offsets, csr->rows, &entries));
    packed->columns = lac_take(&plan->memory, entries, index);
    packed->values = lac_take(&plan->memory, entries, value);
    packed->inverses = triangle.shape.unit ? NULL : lac_take(&plan->memory, csr->rows, value);
    LAC_TRY(plan->memory.status);
    all = matrix_arguments(plan, csr->rows);
    LAC_TRY(LAC_LAUNCH_WITH(stream, trsv_pack_columns, CSR_VARIANT(csr), &all));
    return refresh_packed(stream, plan);
}

static lac_status execute_packed(lac_stream *stream, lac_plan *plan, const void *args)
{
    trsv_cpu_args all = arguments(plan, args);
    LAC_TRY(lac_rewind_sweeps(stream, all.sweeps));
    return LAC_LAUNCH_WITH(stream, trsv_packed, CSR_VARIANT(lac_plan_csr(plan, 0)), &all);
}

const lac_method lac_trsv_cpu_packed = {
    .name = "packed",
    .operation = &lac_trsv_operation,
    .devices = LAC_ON_CPU,
    .state_size = sizeof(cpu_state),
    .analyse = analyse_packed,
    .refresh = refresh_packed,
    .execute = execute_packed,
};
