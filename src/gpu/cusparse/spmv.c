/* SpMV through cuSPARSE, by its deterministic algorithms. */
#include "gpu/spmv/spmv.h"
#include "gpu/cusparse/cusparse.h"
#include "ops/vector/vector.h"

typedef struct {
    cusparseSpMatDescr_t a;
    cusparseDnVecDescr_t x, y;
    cusparseSpMVAlg_t algorithm;
    int64_t rows, cols;
    void *buffer;
    void *scalars; /* alpha and beta, on the device */
} spmv_state;

/* The matrix as it is stored, where cuSPARSE multiplies that format rightly; else a CSR view. */
static lac_status describe(lac_stream *stream, lac_plan *plan, spmv_state *state)
{
    const lac_matrix *matrix = plan->problem.matrices[0];
    lac_format format = matrix->desc.format;
    if (plan->problem.ops[0] == LAC_PLAIN && format != LAC_CSR && lac_cusparse_reads(matrix)) {
        state->algorithm = format == LAC_COO   ? CUSPARSE_SPMV_COO_ALG2
                           : format == LAC_BSR ? CUSPARSE_SPMV_BSR_ALG1
                                               : CUSPARSE_SPMV_SELL_ALG1;
        return lac_cusparse_matrix(matrix, &state->a);
    }
    const lac_csr *csr = NULL;
    LAC_TRY(lac_spmv_view(stream, plan, &csr));
    if (csr->entries > INT32_MAX) /* both CSR algorithms end in an internal error */
        return lac_decline("cuSPARSE's SpMV takes fewer than 2³¹ entries");
    state->algorithm = CUSPARSE_SPMV_CSR_ALG2;
    return csr->entries ? lac_cusparse_csr(csr, &state->a) : LAC_OK;
}

static lac_status prepare(lac_plan *plan, lac_arena *scratch, cusparseHandle_t handle)
{
    spmv_state *state = plan->state;
    lac_value_type type = plan->problem.matrices[0]->desc.type;
    cudaDataType data = lac_cusparse_type(type);
    void *x = lac_take(scratch, state->cols, lac_value_size(type));
    void *y = lac_take(scratch, state->rows, lac_value_size(type));
    LAC_TRY(scratch->status);
    CUSPARSE_TRY(CreateDnVec(&state->x, state->cols, x, data));
    CUSPARSE_TRY(CreateDnVec(&state->y, state->rows, y, data));

    _Alignas(16) number_t one = lac_number(type, 1, 0);
    size_t bytes = 0;
    CUSPARSE_TRY(SpMV_bufferSize(handle, CUSPARSE_OPERATION_NON_TRANSPOSE, &one, state->a, state->x,
                                 &one, state->y, data, state->algorithm, &bytes));
    state->buffer = lac_take(&plan->memory, 1, bytes);
    state->scalars = lac_take(&plan->memory, 2, lac_value_size(type));
    LAC_TRY(plan->memory.status);
    if (state->algorithm == CUSPARSE_SPMV_CSR_ALG2)
        CUSPARSE_TRY(SpMV_preprocess(handle, CUSPARSE_OPERATION_NON_TRANSPOSE, &one, state->a,
                                     state->x, &one, state->y, data, state->algorithm,
                                     state->buffer));
    return LAC_OK;
}

static lac_status analyse(lac_stream *stream, lac_plan *plan)
{
    spmv_state *state = plan->state;
    const lac_matrix_desc *desc = &plan->problem.matrices[0]->desc;
    bool plain = plan->problem.ops[0] == LAC_PLAIN;
    state->rows = plain ? desc->rows : desc->cols;
    state->cols = plain ? desc->cols : desc->rows;
    cusparseHandle_t handle = NULL;
    LAC_TRY(lac_cusparse_handle(stream, &handle));
    LAC_TRY(describe(stream, plan, state));
    if (!state->a)
        return LAC_OK;
    lac_arena scratch = {.stream = stream};
    lac_status status = prepare(plan, &scratch, handle);
    lac_arena_free(&scratch);
    return status;
}

static lac_status execute(lac_stream *stream, lac_plan *plan, const void *arguments)
{
    const spmv_state *state = plan->state;
    const lac_spmv_args *args = arguments;
    lac_value_type type = plan->problem.matrices[0]->desc.type;
    const lac_scalar zero = lac_real(0), one = lac_real(1);
    bool on_device = args->alpha.at || args->beta.at;
    /* cuSPARSE takes both scalars from one side, and does not promise that a beta of 0 on the
     * device hides NaNs in y. So there we scale y first, and pass a beta of 1. */
    if (on_device || !state->a)
        LAC_TRY(lac_array_axpby(stream, type, state->rows, zero, NULL, args->beta, args->y));
    if (!state->a)
        return LAC_OK;

    cusparseHandle_t handle = NULL;
    LAC_TRY(lac_cusparse_handle(stream, &handle));
    _Alignas(16) number_t host[] = {lac_scalar_number(args->alpha, type),
                                    lac_scalar_number(args->beta, type)};
    void *alpha = &host[0], *beta = &host[1];
    if (on_device) {
        alpha = state->scalars;
        beta = lac_element(state->scalars, 1, lac_value_size(type));
        LAC_TRY(lac_array_axpby(stream, type, 1, args->alpha, NULL, zero, alpha));
        LAC_TRY(lac_array_axpby(stream, type, 1, one, NULL, zero, beta));
        CUSPARSE_TRY(SetPointerMode(handle, CUSPARSE_POINTER_MODE_DEVICE));
    }
    CUSPARSE_TRY(DnVecSetValues(state->x, (void *)args->x));
    CUSPARSE_TRY(DnVecSetValues(state->y, args->y));
    CUSPARSE_TRY(SpMV(handle, CUSPARSE_OPERATION_NON_TRANSPOSE, alpha, state->a, state->x, beta,
                      state->y, lac_cusparse_type(type), state->algorithm, state->buffer));
    return LAC_OK;
}

static void destroy(lac_stream *stream, lac_plan *plan)
{
    (void)stream;
    const spmv_state *state = plan->state;
    if (state->a)
        lac_cusparse.DestroySpMat(state->a);
    if (state->x)
        lac_cusparse.DestroyDnVec(state->x);
    if (state->y)
        lac_cusparse.DestroyDnVec(state->y);
}

const lac_method lac_spmv_cusparse = {
    .name = "cusparse",
    .operation = &lac_spmv_operation,
    .devices = LAC_ON_CUDA,
    .named_only = true,
    .state_size = sizeof(spmv_state),
    .analyse = analyse,
    .execute = execute,
    .destroy = destroy,
};
