/* ILU(0) and IC(0) through cuSPARSE's csrilu02 and csric02, for as long as it has them. */
#include "gpu/cusparse/factor_staging_kernels.h"
#include "gpu/cusparse/typed.h"
#include "ops/factor/method.h"

#if CUSPARSE_VER_MAJOR < 13
typedef struct {
    cusparseMatDescr_t descriptor;
    csrilu02Info_t lu;
    csric02Info_t cholesky;
    void *buffer;
    double tolerance; /* cuSPARSE may keep the addresses of these two */
    _Alignas(16) number_t boost;
} factor_state;

#define LEVELS CUSPARSE_SOLVE_POLICY_USE_LEVEL

/* The arguments that the routines have in common. */
#define MATRIX(values) \
    handle, (int)csr->rows, (int)csr->entries, s->descriptor, values, csr->offsets, csr->columns

static lac_status analyse(lac_stream *stream, lac_plan *plan)
{
    factor_state *s = plan->state;
    const lac_factor_settings *settings = plan->problem.settings;
    bool cholesky = plan->problem.operation == &lac_ic0_operation;
    cusparseHandle_t handle = NULL;
    lac_csr_triangle triangle;
    LAC_TRY(lac_cusparse_handle(stream, &handle));
    LAC_TRY(lac_factor_view(stream, plan, &triangle));
    const lac_csr *csr = triangle.csr;
    if (csr->index != LAC_I32)
        return lac_decline("cuSPARSE factors only matrices with 32-bit indices");
    if (cholesky && settings->boosts)
        return lac_decline("cuSPARSE's IC(0) has no boost");
    if (csr->rows == 0)
        return LAC_OK;

    int bytes = 0;
    CUSPARSE_TRY(CreateMatDescr(&s->descriptor));
    if (cholesky) {
        CUSPARSE_TRY(CreateCsric02Info(&s->cholesky));
        LAC_TRY(CUSPARSE_TYPED(csr->type, csric02_bufferSize, MATRIX(csr->values), s->cholesky,
                               &bytes));
    } else {
        CUSPARSE_TRY(CreateCsrilu02Info(&s->lu));
        LAC_TRY(CUSPARSE_TYPED(csr->type, csrilu02_bufferSize, MATRIX(csr->values), s->lu, &bytes));
    }
    if (bytes < 0)
        return lac_decline("the matrix is too large for cuSPARSE's factorisations");
    s->buffer = lac_take(&plan->memory, bytes, 1);
    LAC_TRY(plan->memory.status);
    if (cholesky)
        return CUSPARSE_TYPED(csr->type, csric02_analysis, MATRIX(csr->values), s->cholesky, LEVELS,
                              s->buffer);
    return CUSPARSE_TYPED(csr->type, csrilu02_analysis, MATRIX(csr->values), s->lu, LEVELS,
                          s->buffer);
}

static lac_status factorise(cusparseHandle_t handle, factor_state *s, const lac_csr *csr,
                            const lac_factor_args *args, int *zero_pivot)
{
    void *values = args->arrays.values;
    if (s->cholesky) {
        LAC_TRY(CUSPARSE_TYPED(csr->type, csric02, MATRIX(values), s->cholesky, LEVELS, s->buffer));
        cusparseStatus_t status = lac_cusparse.Xcsric02_zeroPivot(handle, s->cholesky, zero_pivot);
        return status == CUSPARSE_STATUS_ZERO_PIVOT ? LAC_OK : lac_cusparse_check(status);
    }
    s->tolerance = args->options->boost_tolerance;
    s->boost = args->rules.boost;
    LAC_TRY(CUSPARSE_TYPED(csr->type, csrilu02_numericBoost, handle, s->lu,
                           args->options->boost > 0, &s->tolerance, (void *)&s->boost));
    return CUSPARSE_TYPED(csr->type, csrilu02, MATRIX(values), s->lu, LEVELS, s->buffer);
}

static lac_status execute(lac_stream *stream, lac_plan *plan, const void *arguments)
{
    const lac_factor_args *args = arguments;
    const lac_csr *csr = lac_plan_csr(plan, 0);
    cusparseHandle_t handle = NULL;
    int zero_pivot = -1;
    LAC_TRY(lac_cusparse_handle(stream, &handle));
    LAC_TRY(LAC_LAUNCH(stream, factor_load, CSR_VARIANT(csr), args->arrays, csr->rows, zero_pivot,
                       args->rules));
    LAC_TRY(factorise(handle, plan->state, csr, args, &zero_pivot));
    return LAC_LAUNCH(stream, factor_inspect, CSR_VARIANT(csr), args->arrays, csr->rows, zero_pivot,
                      args->rules);
}

static void destroy(lac_stream *stream, lac_plan *plan)
{
    (void)stream;
    const factor_state *s = plan->state;
    if (s->lu)
        lac_cusparse.DestroyCsrilu02Info(s->lu);
    if (s->cholesky)
        lac_cusparse.DestroyCsric02Info(s->cholesky);
    if (s->descriptor)
        lac_cusparse.DestroyMatDescr(s->descriptor);
}

FACTOR_METHODS(cusparse, .name = "cusparse", .devices = LAC_ON_CUDA, .named_only = true,
               .state_size = sizeof(factor_state), .analyse = analyse, .execute = execute,
               .destroy = destroy);
#else
static lac_status analyse(lac_stream *stream, lac_plan *plan)
{
    (void)stream, (void)plan;
    return lac_decline("this version of cuSPARSE has no incomplete factorisations");
}

FACTOR_METHODS(cusparse, .name = "cusparse", .devices = LAC_ON_CUDA, .named_only = true,
               .analyse = analyse);
#endif
