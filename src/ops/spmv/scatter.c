/* A product with the transpose of what is stored, without transposing: each thread scatters its
 * rows into a private window of columns, and the windows are added in a fixed order. */
#include "ops/spmv/method.h"
#include "ops/spmv/spmv_cpu_kernels.h"

/* Lays the threads' windows end to end, and gives their total length. */
static lac_status measure(lac_stream *stream, const lac_csr *csr, scatter_args *state,
                          int64_t *total)
{
    LAC_TRY(LAC_LAUNCH_WITH(stream, scatter_measure, CSR_VARIANT(csr), state));
    *total = 0;
    for (int part = 0; part < state->count; part++) {
        state->windows[part].start = *total;
        *total += state->windows[part].last - state->windows[part].first;
    }
    return LAC_OK;
}

static lac_status analyse(lac_stream *stream, lac_plan *plan)
{
    lac_op op = plan->problem.ops[0];
    const lac_matrix *matrix = plan->problem.matrices[0];
    bool by_columns = matrix->desc.format == LAC_CSC;
    if ((op == LAC_PLAIN) != by_columns)
        return lac_decline("\"scatter\" is for transposed products, and for plain ones with CSC");
    bool in_place = matrix->survey.ordered && lac_stored_whole(matrix);
    if (plan->automatic && (lac_spmv_repays_packing(plan) || !in_place))
        return lac_decline("a transposed copy is faster");
    const lac_csr *csr = NULL;
    LAC_TRY(lac_plan_view(stream, plan, 0, by_columns ? LAC_TRANSPOSE : LAC_PLAIN, &csr));

    scatter_args *state = plan->state;
    *state = (scatter_args){.a = CSR_ARRAYS(csr),
                            .count = lac_spmv_threads(plan, csr),
                            .rows = csr->rows,
                            .cols = csr->cols,
                            .conjugate = op == LAC_ADJOINT};
    state->windows = lac_take(&plan->memory, state->count, sizeof *state->windows);
    LAC_TRY(plan->memory.status);
    int64_t total = 0;
    LAC_TRY(measure(stream, csr, state, &total));
    while (state->count > 1 && total > csr->entries + csr->cols) { /* they outweigh the matrix */
        state->count /= 2;
        LAC_TRY(measure(stream, csr, state, &total));
    }
    state->sums = lac_take(&plan->memory, total, lac_value_size(csr->type));
    return plan->memory.status;
}

static lac_status execute(lac_stream *stream, lac_plan *plan, const void *args)
{
    const lac_csr *csr = lac_plan_csr(plan, 0);
    scatter_args all = *(const scatter_args *)plan->state;
    all.vectors = lac_spmv_vectors(args);
    all.factors = lac_spmv_factors(args, csr->type);
    LAC_TRY(LAC_LAUNCH_WITH(stream, scatter_rows, CSR_VARIANT(csr), &all));
    return LAC_LAUNCH_WITH(stream, scatter_merge, CSR_VARIANT(csr), &all);
}

const lac_method lac_spmv_scatter = {
    .name = "scatter",
    .operation = &lac_spmv_operation,
    .devices = LAC_ON_CPU,
    .state_size = sizeof(scatter_args),
    .analyse = analyse,
    .execute = execute,
};
