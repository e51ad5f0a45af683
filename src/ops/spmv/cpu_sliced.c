/* The sliced layout on the CPU. */
#include "ops/spmv/slices.h"
#include "ops/spmv/slices_cpu_kernels.h"

static bool suits(const lac_csr *csr, const lac_slices *slices)
{
    /* Diagonals vectorise. Other slices save bytes, which counts once the cache overflows, and the
     * branch at each row's end, which counts where rows are very short. */
    bool any_gains = csr->entries >= BEYOND_CACHE || csr->entries <= 5 * csr->rows;
    int64_t gaining = any_gains ? slices->entries : slices->diagonal_entries;
    return 4 * gaining >= 3 * csr->entries && 3 * slices->entries >= SLICE_ROWS * slices->slots;
}

static lac_status analyse(lac_stream *stream, lac_plan *plan)
{
    return lac_slices_build(stream, plan, suits, plan->state);
}

static lac_status execute(lac_stream *stream, lac_plan *plan, const void *args)
{
    const lac_csr *csr = lac_plan_csr(plan, 0);
    const lac_slices *slices = plan->state;
    return LAC_LAUNCH(stream, slices_multiply, CSR_VARIANT(csr), CSR_ARRAYS(csr), slices->arrays,
                      lac_spmv_vectors(args), lac_spmv_threads(plan, csr), csr->rows, csr->cols,
                      lac_spmv_factors(args, csr->type));
}

const lac_method lac_spmv_cpu_sliced = {
    .name = "sliced",
    .operation = &lac_spmv_operation,
    .devices = LAC_ON_CPU,
    .state_size = sizeof(lac_slices),
    .analyse = analyse,
    .refresh = lac_slices_refresh,
    .execute = execute,
};
