/* cusparseSpMM by its three CSR algorithms, and cusparseSDDMM; each with its preprocessing. */
#include "cuda/peer.h"

#define PLAIN CUSPARSE_OPERATION_NON_TRANSPOSE

typedef struct {
    cusparseSpMatDescr_t sparse;
    cusparseDnMatDescr_t x, y;
    void *buffer;
} product;

/* All but the last argument of the three calls of each routine. */
#define SPMM_ARGUMENTS(e, p)                                                                   \
    peer_sparse, PLAIN, PLAIN, peer_one(e->subject->type), p->sparse, p->x, peer_zero(), p->y, \
        peer_type(e->subject->type), (cusparseSpMMAlg_t)e->runner->parameter
#define SDDMM_ARGUMENTS(e, p)                                                                 \
    peer_sparse, PLAIN, CUSPARSE_OPERATION_TRANSPOSE, peer_one(e->subject->type), p->y, p->x, \
        peer_zero(), p->sparse, peer_type(e->subject->type), CUSPARSE_SDDMM_ALG_DEFAULT

static lac_status describe(const bench_entrant *e, const lac_matrix *sparse, product *p)
{
    CLI_TRY(peer_open(e));
    CLI_TRY(peer_matrix(sparse, &p->sparse));
    CLI_TRY(peer_dense(e->x, &p->x));
    return peer_dense(e->y, &p->y);
}

static lac_status prepare_spmm(bench_entrant *e)
{
    product *p = e->state;
    size_t bytes = 0;
    CLI_TRY(describe(e, e->a, p));
    CUSPARSE_TRY(cusparseSpMM_bufferSize(SPMM_ARGUMENTS(e, p), &bytes));
    CLI_TRY(peer_alloc(e, bytes, &p->buffer));
    cusparseStatus_t status = cusparseSpMM_preprocess(SPMM_ARGUMENTS(e, p), p->buffer);
    return status == CUSPARSE_STATUS_NOT_SUPPORTED ? LAC_OK : peer_cusparse(status);
}

static lac_status run_spmm(bench_entrant *e)
{
    const product *p = e->state;
    return peer_cusparse(cusparseSpMM(SPMM_ARGUMENTS(e, p), p->buffer));
}

static lac_status prepare_sddmm(bench_entrant *e)
{
    product *p = e->state;
    size_t bytes = 0;
    CLI_TRY(describe(e, e->c, p));
    CUSPARSE_TRY(cusparseSDDMM_bufferSize(SDDMM_ARGUMENTS(e, p), &bytes));
    CLI_TRY(peer_alloc(e, bytes, &p->buffer));
    return peer_cusparse(cusparseSDDMM_preprocess(SDDMM_ARGUMENTS(e, p), p->buffer));
}

static lac_status run_sddmm(bench_entrant *e)
{
    const product *p = e->state;
    return peer_cusparse(cusparseSDDMM(SDDMM_ARGUMENTS(e, p), p->buffer));
}

static void release(bench_entrant *e)
{
    const product *p = e->state;
    if (p->sparse)
        cusparseDestroySpMat(p->sparse);
    if (p->x)
        cusparseDestroyDnMat(p->x);
    if (p->y)
        cusparseDestroyDnMat(p->y);
    cudaFree(p->buffer);
}

#define PRODUCT_PEER(id, routine, ...)                                                \
    BENCH_PEER(id, .operation = #routine, .state_size = sizeof(product),              \
               .prepare = prepare_##routine, .run = run_##routine, .wait = peer_wait, \
               .release = release, __VA_ARGS__)

PRODUCT_PEER(alg1, spmm, .name = "cusparse-csr-alg1", .parameter = CUSPARSE_SPMM_CSR_ALG1)
PRODUCT_PEER(alg2, spmm, .name = "cusparse-csr-alg2", .parameter = CUSPARSE_SPMM_CSR_ALG2)
PRODUCT_PEER(alg3, spmm, .name = "cusparse-csr-alg3", .parameter = CUSPARSE_SPMM_CSR_ALG3)
PRODUCT_PEER(sampled, sddmm, .name = "cusparse")
