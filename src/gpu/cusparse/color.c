/* Colouring through cuSPARSE's csrcolor. It gets the symmetric graph that it needs, and its answer
 * goes through our speculative rounds, which change only the colours that clash. */
#include "ops/color/color.h"

#include "gpu/cusparse/cusparse.h"

#if CUSPARSE_VER_MAJOR <= 12
static lac_status call_csrcolor(cusparseHandle_t handle, const lac_csr *graph, const float *values,
                                int32_t *colors, int32_t *order)
{
    const float fraction = 1;
    int count = 0;
    cusparseMatDescr_t descriptor = NULL;
    cusparseColorInfo_t info = NULL;
    cusparseStatus_t status = lac_cusparse.CreateMatDescr(&descriptor);
    if (!status)
        status = lac_cusparse.CreateColorInfo(&info);
    if (!status)
        status = lac_cusparse.Scsrcolor(handle, (int)graph->rows, (int)graph->entries, descriptor,
                                        values, graph->offsets, graph->columns, &fraction, &count,
                                        colors, order, info);
    if (info)
        lac_cusparse.DestroyColorInfo(info);
    if (descriptor)
        lac_cusparse.DestroyMatDescr(descriptor);
    return lac_cusparse_check(status);
}

static lac_status color(lac_color_job *job)
{
    cusparseHandle_t handle = NULL;
    LAC_TRY(lac_cusparse_handle(job->scratch.stream, &handle));
    LAC_TRY(lac_color_conflict_graph(job, true));
    if (lac_max(job->graph.rows, job->graph.entries) >= INT32_MAX)
        return lac_decline("cuSPARSE colours only graphs that 32-bit indices can count");
    LAC_TRY(lac_narrow_graph(&job->scratch, &job->graph));
    const float *values = lac_take_zeros(&job->scratch, job->graph.entries, sizeof *values);
    int32_t *order = lac_take(&job->scratch, job->graph.rows, sizeof *order);
    LAC_TRY(job->scratch.status);
    LAC_TRY(lac_fill(job->scratch.stream, job->colors, 0, job->graph.rows, sizeof *job->colors));
    if (job->graph.entries > 0)
        LAC_TRY(call_csrcolor(handle, &job->graph, values, job->colors, order));
    return lac_color_repair(job);
}
#else
static lac_status color(lac_color_job *job)
{
    (void)job;
    return lac_decline("this cuSPARSE has no colouring");
}
#endif

static lac_status analyse(lac_stream *stream, lac_plan *plan)
{
    return lac_color_analyse(stream, plan, color);
}

const lac_method lac_color_cusparse = {
    LAC_COLOR_METHOD,   .name = "cusparse", .devices = LAC_ON_CUDA,
    .named_only = true, .analyse = analyse,
};
