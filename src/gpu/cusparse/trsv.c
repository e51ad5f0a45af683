/* Triangular solves through cuSPARSE's SpSV and SpSM. Their analysis is tied to the dense operands'
 * layout, so the columns pass through a panel of the plan's own. */
#include "gpu/cusparse/cusparse.h"
#include "ops/trsv/method.h"
#include "ops/vector/vector.h"

enum { MOST_COLUMNS = 32 };

typedef struct {
    cusparseSpMatDescr_t a; /* NULL if the triangle is the identity */
    cusparseSpSVDescr_t one;
    cusparseDnVecDescr_t vector;
    cusparseSpSMDescr_t many;
    cusparseDnMatDescr_t matrix;
    void *panel;
    int64_t width;
} trsv_state;

#define PLAIN CUSPARSE_OPERATION_NON_TRANSPOSE

static lac_status analyse_one(cusparseHandle_t handle, lac_plan *plan, const lac_csr *csr)
{
    trsv_state *s = plan->state;
    cudaDataType type = lac_cusparse_type(csr->type);
    _Alignas(16) number_t one = lac_number(csr->type, 1, 0);
    size_t bytes = 0;
    CUSPARSE_TRY(CreateDnVec(&s->vector, csr->rows, s->panel, type));
    CUSPARSE_TRY(SpSV_createDescr(&s->one));
    CUSPARSE_TRY(SpSV_bufferSize(handle, PLAIN, &one, s->a, s->vector, s->vector, type,
                                 CUSPARSE_SPSV_ALG_DEFAULT, s->one, &bytes));
    void *buffer = lac_take(&plan->memory, 1, bytes);
    LAC_TRY(plan->memory.status);
    CUSPARSE_TRY(SpSV_analysis(handle, PLAIN, &one, s->a, s->vector, s->vector, type,
                               CUSPARSE_SPSV_ALG_DEFAULT, s->one, buffer));
    return LAC_OK;
}

static lac_status analyse_many(cusparseHandle_t handle, lac_plan *plan, const lac_csr *csr)
{
    trsv_state *s = plan->state;
    cudaDataType type = lac_cusparse_type(csr->type);
    _Alignas(16) number_t one = lac_number(csr->type, 1, 0);
    size_t bytes = 0;
    CUSPARSE_TRY(CreateDnMat(&s->matrix, csr->rows, s->width, csr->rows, s->panel, type,
                             CUSPARSE_ORDER_COL));
    CUSPARSE_TRY(SpSM_createDescr(&s->many));
    CUSPARSE_TRY(SpSM_bufferSize(handle, PLAIN, PLAIN, &one, s->a, s->matrix, s->matrix, type,
                                 CUSPARSE_SPSM_ALG_DEFAULT, s->many, &bytes));
    void *buffer = lac_take(&plan->memory, 1, bytes);
    LAC_TRY(plan->memory.status);
    CUSPARSE_TRY(SpSM_analysis(handle, PLAIN, PLAIN, &one, s->a, s->matrix, s->matrix, type,
                               CUSPARSE_SPSM_ALG_DEFAULT, s->many, buffer));
    return LAC_OK;
}

static lac_status analyse(lac_stream *stream, lac_plan *plan)
{
    trsv_state *s = plan->state;
    cusparseHandle_t handle = NULL;
    lac_csr_triangle triangle;
    LAC_TRY(lac_cusparse_handle(stream, &handle));
    LAC_TRY(lac_trsv_view(stream, plan, &triangle));
    LAC_TRY(lac_check_pivots(stream, triangle));
    const lac_csr *csr = triangle.csr;
    s->width = lac_trsv_width(plan, MOST_COLUMNS);
    s->panel = lac_take_zeros(&plan->memory, csr->rows * s->width, lac_value_size(csr->type));
    if (plan->memory.status || csr->entries == 0)
        return plan->memory.status;
    cusparseFillMode_t fill =
        triangle.shape.upper ? CUSPARSE_FILL_MODE_UPPER : CUSPARSE_FILL_MODE_LOWER;
    cusparseDiagType_t diagonal =
        triangle.shape.unit ? CUSPARSE_DIAG_TYPE_UNIT : CUSPARSE_DIAG_TYPE_NON_UNIT;
    LAC_TRY(lac_cusparse_csr(csr, &s->a));
    CUSPARSE_TRY(SpMatSetAttribute(s->a, CUSPARSE_SPMAT_FILL_MODE, &fill, sizeof fill));
    CUSPARSE_TRY(SpMatSetAttribute(s->a, CUSPARSE_SPMAT_DIAG_TYPE, &diagonal, sizeof diagonal));
    return s->width == 1 ? analyse_one(handle, plan, csr) : analyse_many(handle, plan, csr);
}

static lac_status refresh(lac_stream *stream, lac_plan *plan)
{
    const trsv_state *s = plan->state;
    lac_csr_triangle triangle = lac_trsv_triangle(plan);
    cusparseHandle_t handle = NULL;
    LAC_TRY(lac_check_pivots(stream, triangle));
    LAC_TRY(lac_cusparse_handle(stream, &handle));
    void *values = triangle.csr->values;
    if (s->one)
        CUSPARSE_TRY(SpSV_updateMatrix(handle, s->one, values, CUSPARSE_SPSV_UPDATE_GENERAL));
    if (s->many)
        CUSPARSE_TRY(SpSM_updateMatrix(handle, s->many, values, CUSPARSE_SPSM_UPDATE_GENERAL));
    return LAC_OK;
}

static lac_status solve_panel(lac_stream *stream, const trsv_state *s, lac_value_type value_type)
{
    cudaDataType type = lac_cusparse_type(value_type);
    _Alignas(16) number_t one = lac_number(value_type, 1, 0);
    cusparseHandle_t handle = NULL;
    LAC_TRY(lac_cusparse_handle(stream, &handle));
    if (s->one)
        CUSPARSE_TRY(SpSV_solve(handle, PLAIN, &one, s->a, s->vector, s->vector, type,
                                CUSPARSE_SPSV_ALG_DEFAULT, s->one));
    if (s->many)
        CUSPARSE_TRY(SpSM_solve(handle, PLAIN, PLAIN, &one, s->a, s->matrix, s->matrix, type,
                                CUSPARSE_SPSM_ALG_DEFAULT, s->many));
    return LAC_OK;
}

static lac_status execute(lac_stream *stream, lac_plan *plan, const void *arguments)
{
    const trsv_state *s = plan->state;
    const lac_trsv_args *args = arguments;
    lac_value_type type = lac_plan_csr(plan, 0)->type;
    int64_t rows = lac_plan_csr(plan, 0)->rows;
    size_t size = lac_value_size(type);
    for (int64_t first = 0; first < args->columns; first += s->width) {
        int64_t width = lac_min(s->width, args->columns - first);
        for (int64_t j = 0; j < width; j++)
            LAC_TRY(lac_strided_axpby(stream, type, rows, args->alpha,
                                      lac_trsv_panel(args, type, first + j, 1).b, args->b_steps.row,
                                      lac_real(0), lac_element(s->panel, j * rows, size), 1));
        LAC_TRY(solve_panel(stream, s, type));
        for (int64_t j = 0; j < width; j++)
            LAC_TRY(lac_strided_axpby(
                stream, type, rows, lac_real(1), lac_element(s->panel, j * rows, size), 1,
                lac_real(0), lac_trsv_panel(args, type, first + j, 1).x, args->x_steps.row));
    }
    return LAC_OK;
}

static void destroy(lac_stream *stream, lac_plan *plan)
{
    (void)stream;
    const trsv_state *s = plan->state;
    if (s->one)
        lac_cusparse.SpSV_destroyDescr(s->one);
    if (s->many)
        lac_cusparse.SpSM_destroyDescr(s->many);
    if (s->vector)
        lac_cusparse.DestroyDnVec(s->vector);
    if (s->matrix)
        lac_cusparse.DestroyDnMat(s->matrix);
    if (s->a)
        lac_cusparse.DestroySpMat(s->a);
}

const lac_method lac_trsv_cusparse = {
    .name = "cusparse",
    .operation = &lac_trsv_operation,
    .devices = LAC_ON_CUDA,
    .named_only = true,
    .state_size = sizeof(trsv_state),
    .analyse = analyse,
    .refresh = refresh,
    .execute = execute,
    .destroy = destroy,
};
