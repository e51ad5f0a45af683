/* The CPU methods of SpMM. */
#include "ops/spmm/spmm.h"
#include "ops/spmm/spmm_cpu_kernels.h"

static lac_status execute(lac_stream *stream, lac_plan *plan, const void *arguments)
{
    const lac_spmm_args *args = arguments;
    for (int64_t first = 0; first < args->y->desc.batch;) {
        lac_spmm_piece piece = lac_spmm_piece_at(plan, args, first);
        spmm_cpu_args all = {CSR_ARRAYS(&piece.csr), piece.vectors, 1, piece.members, piece.shape};
        int64_t work = (piece.csr.entries + piece.csr.rows) * piece.shape.columns * piece.members;
        if (plan->method == &lac_spmm_reference) {
            LAC_TRY(LAC_LAUNCH_WITH(stream, spmm_reference, CSR_VARIANT(&piece.csr), &all));
        } else {
            all.count = lac_threads_for(lac_context_of(plan), work, 10000);
            LAC_TRY(LAC_LAUNCH_WITH(stream, spmm_parts, CSR_VARIANT(&piece.csr), &all));
        }
        first += piece.members;
    }
    return LAC_OK;
}

const lac_method lac_spmm_reference = {
    .name = "reference",
    .operation = &lac_spmm_operation,
    .devices = LAC_ON_CPU,
    .named_only = true,
    .analyse = lac_spmm_view,
    .execute = execute,
};

const lac_method lac_spmm_cpu = {
    .name = "csr",
    .operation = &lac_spmm_operation,
    .devices = LAC_ON_CPU,
    .analyse = lac_spmm_view,
    .execute = execute,
};
