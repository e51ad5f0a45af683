/* The CPU methods of ILU(0) and IC(0). */
#include "ops/factor/factor_cpu_kernels.h"
#include "ops/factor/method.h"

static lac_status analyse_reference(lac_stream *stream, lac_plan *plan)
{
    lac_csr_triangle triangle;
    return lac_factor_view(stream, plan, &triangle);
}

static lac_status execute_reference(lac_stream *stream, lac_plan *plan, const void *arguments)
{
    const lac_factor_args *args = arguments;
    return LAC_LAUNCH(stream, factor_reference, CSR_VARIANT(lac_plan_csr(plan, 0)), args->arrays,
                      NULL, 1, args->rules);
}

FACTOR_METHODS(reference, .name = "reference", .devices = LAC_ON_CPU, .named_only = true,
               .analyse = analyse_reference, .execute = execute_reference);

static lac_status analyse_sweeps(lac_stream *stream, lac_plan *plan)
{
    lac_csr_triangle triangle;
    LAC_TRY(lac_factor_view(stream, plan, &triangle));
    int64_t row_length = triangle.csr->entries / (triangle.csr->rows + 1);
    return lac_plan_sweeps(&plan->memory, triangle, 2 + row_length / 2, plan->state);
}

static lac_status execute_sweeps(lac_stream *stream, lac_plan *plan, const void *arguments)
{
    const lac_factor_args *args = arguments;
    const sweep_plan *sweeps = plan->state;
    LAC_TRY(lac_rewind_sweeps(stream, sweeps));
    return LAC_LAUNCH(stream, factor_sweeps, CSR_VARIANT(lac_plan_csr(plan, 0)), args->arrays,
                      sweeps, sweeps->threads, args->rules);
}

FACTOR_METHODS(cpu, .name = "sweeps", .devices = LAC_ON_CPU, .state_size = sizeof(sweep_plan),
               .analyse = analyse_sweeps, .execute = execute_sweeps);
