#include "ops/validate/judge.h"

#include "ops/validate/judge_kernels.h"

lac_status lac_probe_as(lac_context *context, const lac_dense_desc *desc, int seed,
                        lac_dense **probe)
{
    lac_context *host = NULL;
    lac_dense *values = NULL;
    lac_status status = lac_host_context(context, &host);
    if (!status)
        status = lac_dense_allocate_as(host, desc, &values);
    if (!status)
        status = LAC_LAUNCH(host->stream, judge_probe, lac_variant(desc->type, 0), values->values,
                            lac_dense_count(values), seed);
    if (!status)
        status = lac_dense_copy(context, values, probe);
    lac_release(values);
    lac_release(host);
    return status;
}

lac_status lac_probe(lac_context *context, int64_t rows, int64_t cols, lac_value_type type,
                     int seed, lac_dense **probe)
{
    return lac_probe_as(context, &(lac_dense_desc){.rows = rows, .cols = cols, .type = type}, seed,
                        probe);
}

lac_status lac_dense_on_host(lac_context *host, const lac_dense *dense, lac_dense **copy)
{
    LAC_TRY(lac_dense_allocate(host, dense->desc.rows, dense->desc.cols, dense->desc.type, copy));
    lac_status status = lac_dense_assign(*copy, dense);
    if (status) {
        lac_release(*copy);
        *copy = NULL;
    }
    return status;
}

lac_status lac_judge(lac_stream *host, lac_value_type type, int64_t count, const void *got,
                     const void *want, const void *bounds, lac_verdict *verdict)
{
    return LAC_LAUNCH(host, judge_worst, lac_variant(type, 0), got, want, bounds, verdict, 1,
                      count);
}

lac_status lac_verdict_status(const lac_verdict *verdict, const char *result)
{
    if (verdict->error <= verdict->bound)
        return LAC_OK;
    return lac_fail(LAC_ERROR_MISMATCH,
                    "%s is off by %.3g at row %" PRId64 ", column %" PRId64
                    ", where rounding explains at most %.3g",
                    result, verdict->error, verdict->row + 1, verdict->col + 1, verdict->bound);
}

lac_verdict lac_worse_verdict(lac_verdict a, lac_verdict b)
{
    return b.error > 0 && !(a.error / a.bound >= b.error / b.bound) ? b : a.bound > 0 ? a : b;
}

void lac_locate_entry(const lac_csr *csr, lac_verdict *verdict)
{
    int64_t position = verdict->row;
    if (position >= csr->entries)
        return;
    verdict->col = lac_get_index(csr->columns, csr->index, position);
    for (verdict->row = 0; lac_get_index(csr->offsets, csr->index, verdict->row + 1) <= position;)
        verdict->row++;
}
