/* cusparseSpSV, and cusparseSpSM for several columns. */
#include "cuda/peer.h"

typedef struct {
    cusparseSpMatDescr_t a;
    cusparseDnVecDescr_t x, y;
    cusparseDnMatDescr_t xs, ys;
    cusparseSpSVDescr_t one;
    cusparseSpSMDescr_t many;
    void *buffer;
} solve;

#define PLAIN CUSPARSE_OPERATION_NON_TRANSPOSE
#define SPSV_ARGUMENTS                                                                             \
    peer_sparse, PLAIN, peer_one(e->subject->type), s->a, s->x, s->y, peer_type(e->subject->type), \
        CUSPARSE_SPSV_ALG_DEFAULT, s->one
#define SPSM_ARGUMENTS                                                         \
    peer_sparse, PLAIN, PLAIN, peer_one(e->subject->type), s->a, s->xs, s->ys, \
        peer_type(e->subject->type), CUSPARSE_SPSM_ALG_DEFAULT, s->many

static lac_status prepare_one(bench_entrant *e, solve *s)
{
    size_t bytes = 0;
    CLI_TRY(peer_vector(e->x, &s->x));
    CLI_TRY(peer_vector(e->y, &s->y));
    CUSPARSE_TRY(cusparseSpSV_createDescr(&s->one));
    CUSPARSE_TRY(cusparseSpSV_bufferSize(SPSV_ARGUMENTS, &bytes));
    CLI_TRY(peer_alloc(e, bytes, &s->buffer));
    return peer_cusparse(cusparseSpSV_analysis(SPSV_ARGUMENTS, s->buffer));
}

static lac_status describe_columns(const lac_dense *dense, cusparseDnMatDescr_t *descriptor)
{
    lac_dense_desc desc = lac_dense_describe(dense);
    return peer_cusparse(cusparseCreateDnMat(descriptor, desc.rows, desc.cols, desc.leading,
                                             lac_dense_values(dense), peer_type(desc.type),
                                             CUSPARSE_ORDER_COL));
}

static lac_status prepare_many(bench_entrant *e, solve *s)
{
    size_t bytes = 0;
    CLI_TRY(describe_columns(e->x, &s->xs));
    CLI_TRY(describe_columns(e->y, &s->ys));
    CUSPARSE_TRY(cusparseSpSM_createDescr(&s->many));
    CUSPARSE_TRY(cusparseSpSM_bufferSize(SPSM_ARGUMENTS, &bytes));
    CLI_TRY(peer_alloc(e, bytes, &s->buffer));
    return peer_cusparse(cusparseSpSM_analysis(SPSM_ARGUMENTS, s->buffer));
}

static lac_status prepare(bench_entrant *e)
{
    solve *s = e->state;
    cusparseFillMode_t fill = lac_matrix_attributes(e->b).triangle == LAC_UPPER
                                  ? CUSPARSE_FILL_MODE_UPPER
                                  : CUSPARSE_FILL_MODE_LOWER;
    cusparseDiagType_t diagonal = CUSPARSE_DIAG_TYPE_NON_UNIT;
    CLI_TRY(peer_open(e));
    CLI_TRY(peer_matrix(e->b, &s->a));
    CUSPARSE_TRY(cusparseSpMatSetAttribute(s->a, CUSPARSE_SPMAT_FILL_MODE, &fill, sizeof fill));
    CUSPARSE_TRY(
        cusparseSpMatSetAttribute(s->a, CUSPARSE_SPMAT_DIAG_TYPE, &diagonal, sizeof diagonal));
    return e->count == 1 ? prepare_one(e, s) : prepare_many(e, s);
}

static lac_status run(bench_entrant *e)
{
    const solve *s = e->state;
    return peer_cusparse(s->one ? cusparseSpSV_solve(SPSV_ARGUMENTS)
                                : cusparseSpSM_solve(SPSM_ARGUMENTS));
}

static void release(bench_entrant *e)
{
    solve *s = e->state;
    if (s->one)
        cusparseSpSV_destroyDescr(s->one);
    if (s->many)
        cusparseSpSM_destroyDescr(s->many);
    if (s->x)
        cusparseDestroyDnVec(s->x);
    if (s->y)
        cusparseDestroyDnVec(s->y);
    if (s->xs)
        cusparseDestroyDnMat(s->xs);
    if (s->ys)
        cusparseDestroyDnMat(s->ys);
    if (s->a)
        cusparseDestroySpMat(s->a);
    cudaFree(s->buffer);
}

BENCH_PEER(trsv, .operation = "trsv", .name = "cusparse", .state_size = sizeof(solve),
           .prepare = prepare, .run = run, .wait = peer_wait, .release = release)
