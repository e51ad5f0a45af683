/* Tridiagonal solves through cuSPARSE's routines that pivot: gtsv2 for one matrix, and
 * gtsvInterleavedBatch for many. They overwrite their operands, so they get copies. */
#include "gpu/cusparse/gtsv_staging_kernels.h"
#include "gpu/cusparse/typed.h"
#include "ops/gtsv/method.h"

enum { LEAST_ROWS = 3, PIVOTED_LU = 1 };

typedef struct {
    lac_gtsv_state common;
    gtsv_stage_args staged;
    void *buffer;
} gtsv_state;

static lac_status analyse(lac_stream *stream, lac_plan *plan)
{
    gtsv_state *state = plan->state;
    gtsv_stage_args *s = &state->staged;
    cusparseHandle_t handle = NULL;
    LAC_TRY(lac_cusparse_handle(stream, &handle));
    const lac_gtsv_shape *shape = lac_gtsv_begin(plan);
    s->rows = lac_max(shape->rows, LEAST_ROWS);
    s->columns = lac_max(shape->columns, 1);
    s->count = s->rows * s->columns;
    if (s->count > INT32_MAX)
        return lac_decline("cuSPARSE's tridiagonal solves count elements in 32 bits");
    void **arrays[] = {&s->lower, &s->diagonal, &s->upper, &s->b};
    for (size_t i = 0; i < LAC_COUNT(arrays); i++)
        *arrays[i] = lac_take(&plan->memory, s->count, lac_value_size(shape->type));
    LAC_TRY(plan->memory.status);

    int rows = (int)s->rows, columns = (int)s->columns;
    size_t single = 0, batched = 0;
    LAC_TRY(CUSPARSE_TYPED(shape->type, gtsv2_bufferSizeExt, handle, rows, columns, s->lower,
                           s->diagonal, s->upper, s->b, rows, &single));
    LAC_TRY(CUSPARSE_TYPED(shape->type, gtsvInterleavedBatch_bufferSizeExt, handle, PIVOTED_LU,
                           rows, s->lower, s->diagonal, s->upper, s->b, columns, &batched));
    state->buffer = lac_take(&plan->memory, 1, single > batched ? single : batched);
    return plan->memory.status;
}

static lac_status execute(lac_stream *stream, lac_plan *plan, const void *arguments)
{
    const gtsv_state *state = plan->state;
    const lac_gtsv_args *args = arguments;
    lac_value_type type = ((const lac_gtsv_shape *)plan->problem.settings)->type;
    int variant = lac_variant(type, LAC_INDEX_AUTO);
    gtsv_stage_args s = state->staged;
    s.arrays = args->arrays;
    s.layout = args->layout;
    s.interleaved = s.layout.lower.column || s.layout.diagonal.column || s.layout.upper.column;
    int rows = (int)s.rows, columns = (int)s.columns;
    cusparseHandle_t handle = NULL;
    LAC_TRY(lac_cusparse_handle(stream, &handle));
    LAC_TRY(LAC_LAUNCH_WITH(stream, gtsv_stage, variant, &s));
    if (s.interleaved)
        LAC_TRY(CUSPARSE_TYPED(type, gtsvInterleavedBatch, handle, PIVOTED_LU, rows, s.lower,
                               s.diagonal, s.upper, s.b, columns, state->buffer));
    else
        LAC_TRY(CUSPARSE_TYPED(type, gtsv2, handle, rows, columns, s.lower, s.diagonal, s.upper,
                               s.b, rows, state->buffer));
    LAC_TRY(LAC_LAUNCH_WITH(stream, gtsv_inspect, variant, &s));
    return LAC_LAUNCH_WITH(stream, gtsv_unstage, variant, &s);
}

const lac_method lac_gtsv_cusparse = {
    .name = "cusparse",
    .operation = &lac_gtsv_operation,
    .devices = LAC_ON_CUDA,
    .named_only = true,
    .state_size = sizeof(gtsv_state),
    .analyse = analyse,
    .execute = execute,
};
