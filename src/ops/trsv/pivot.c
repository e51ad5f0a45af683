#include "ops/trsv/pivot.h"

#include "core/memory.h"
#include "lacuna/triangular.h"
#include "ops/trsv/pivot_kernels.h"

static _Thread_local int64_t last_zero_pivot = -1;

int64_t lac_last_zero_pivot(void)
{
    return last_zero_pivot;
}

lac_status lac_pivot_status(int64_t fault, int64_t rows, const char *defect)
{
    if (fault == 0)
        return LAC_OK;
    last_zero_pivot = rows - fault;
    return lac_fail(LAC_ERROR_ZERO_PIVOT, "the pivot of row %" PRId64 " %s", last_zero_pivot + 1,
                    defect);
}

lac_status lac_read_pivot_status(lac_stream *stream, lac_index_type index, const void *fault,
                                 int64_t rows, const char *defect)
{
    int64_t value = 0;
    LAC_TRY(lac_read_index(stream, index, fault, 0, &value));
    return lac_pivot_status(value, rows, defect);
}

lac_status lac_check_pivots(lac_stream *stream, lac_csr_triangle triangle)
{
    const lac_csr *csr = triangle.csr;
    if (triangle.shape.unit)
        return LAC_OK;
    void *fault = stream->partials;
    LAC_TRY(lac_fill(stream, fault, 0, 1, sizeof(int64_t)));
    LAC_TRY(LAC_LAUNCH(stream, pivot_check, CSR_VARIANT(csr), CSR_ARRAYS(csr), fault, csr->rows,
                       triangle.shape));
    return lac_read_pivot_status(stream, csr->index, fault, csr->rows, "is zero or absent");
}

bool lac_may_wait(const lac_stream *stream)
{
    const lac_context *context = lac_context_of(stream);
    return !context->recording && !context->capturing && !stream->held &&
           !lac_captured_by_caller(stream);
}
