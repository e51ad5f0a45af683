/* cusparseCsr2cscEx2; and COO to CSR as cuSPARSE's manual does it: sort, gather, compress. */
#include "cuda/peer.h"

typedef struct {
    lac_matrix_desc from, to;
    int rows, cols, entries;
    void *buffer, *sorted_rows, *permutation;
    cusparseDnVecDescr_t source;
    cusparseSpVecDescr_t gathered;
} conversion;

static lac_status describe(bench_entrant *e, const lac_matrix *source)
{
    conversion *c = e->state;
    c->from = lac_matrix_describe(source);
    c->to = lac_matrix_describe(e->c);
    if (c->from.index != LAC_I32 || c->from.entries == 0)
        return LAC_ERROR_UNAVAILABLE;
    c->rows = (int)c->from.rows;
    c->cols = (int)c->from.cols;
    c->entries = (int)c->from.entries;
    return peer_open(e);
}

static lac_status prepare_transpose(bench_entrant *e)
{
    conversion *c = e->state;
    size_t bytes = 0;
    CLI_TRY(describe(e, e->a));
    CUSPARSE_TRY(cusparseCsr2cscEx2_bufferSize(
        peer_sparse, c->rows, c->cols, c->entries, c->from.values, c->from.offsets, c->from.columns,
        (void *)c->to.values, (int *)c->to.offsets, (int *)c->to.row_indices, peer_type(c->to.type),
        CUSPARSE_ACTION_NUMERIC, CUSPARSE_INDEX_BASE_ZERO, CUSPARSE_CSR2CSC_ALG1, &bytes));
    return peer_alloc(e, bytes, &c->buffer);
}

static lac_status transpose(bench_entrant *e)
{
    const conversion *c = e->state;
    return peer_cusparse(cusparseCsr2cscEx2(
        peer_sparse, c->rows, c->cols, c->entries, c->from.values, c->from.offsets, c->from.columns,
        (void *)c->to.values, (int *)c->to.offsets, (int *)c->to.row_indices, peer_type(c->to.type),
        CUSPARSE_ACTION_NUMERIC, CUSPARSE_INDEX_BASE_ZERO, CUSPARSE_CSR2CSC_ALG1, c->buffer));
}

static lac_status gather(bench_entrant *e)
{
    const conversion *c = e->state;
    return peer_cusparse(cusparseGather(peer_sparse, c->source, c->gathered));
}

/* cuSPARSE sorts in place, so it works on copies of the indices. It does not look for duplicates.
 */
static lac_status compress(bench_entrant *e)
{
    const conversion *c = e->state;
    size_t bytes = (size_t)c->entries * sizeof(int);
    int *columns = (int *)c->to.columns;
    CUDA_TRY(cudaMemcpyAsync(c->sorted_rows, c->from.row_indices, bytes, cudaMemcpyDeviceToDevice,
                             peer_stream));
    CUDA_TRY(
        cudaMemcpyAsync(columns, c->from.columns, bytes, cudaMemcpyDeviceToDevice, peer_stream));
    CUSPARSE_TRY(cusparseCreateIdentityPermutation(peer_sparse, c->entries, c->permutation));
    CUSPARSE_TRY(cusparseXcoosortByRow(peer_sparse, c->rows, c->cols, c->entries, c->sorted_rows,
                                       columns, c->permutation, c->buffer));
    CLI_TRY(gather(e));
    return peer_cusparse(cusparseXcoo2csr(peer_sparse, c->sorted_rows, c->entries, c->rows,
                                          (int *)c->to.offsets, CUSPARSE_INDEX_BASE_ZERO));
}

static lac_status prepare_compress(bench_entrant *e)
{
    conversion *c = e->state;
    size_t bytes = 0;
    CLI_TRY(describe(e, e->b));
    CUSPARSE_TRY(cusparseXcoosort_bufferSizeExt(peer_sparse, c->rows, c->cols, c->entries,
                                                c->from.row_indices, c->from.columns, &bytes));
    CLI_TRY(peer_alloc(e, bytes, &c->buffer));
    CLI_TRY(peer_alloc(e, (size_t)c->entries * sizeof(int), &c->sorted_rows));
    CLI_TRY(peer_alloc(e, (size_t)c->entries * sizeof(int), &c->permutation));
    CLI_TRY(peer_vector(e->x, &c->source));
    return peer_cusparse(cusparseCreateSpVec(&c->gathered, c->entries, c->entries, c->permutation,
                                             (void *)c->to.values, CUSPARSE_INDEX_32I,
                                             CUSPARSE_INDEX_BASE_ZERO, peer_type(c->to.type)));
}

static lac_status prepare_gather(bench_entrant *e)
{
    CLI_TRY(prepare_compress(e));
    return compress(e);
}

static void release(bench_entrant *e)
{
    const conversion *c = e->state;
    if (c->source)
        cusparseDestroyDnVec(c->source);
    if (c->gathered)
        cusparseDestroySpVec(c->gathered);
    cudaFree(c->buffer);
    cudaFree(c->sorted_rows);
    cudaFree(c->permutation);
}

#define CONVERSION_PEER(id, ...)                                                          \
    BENCH_PEER(id, .operation = #id, .state_size = sizeof(conversion), .wait = peer_wait, \
               .release = release, __VA_ARGS__)

CONVERSION_PEER(transpose, .name = "cusparse-csr2csc", .prepare = prepare_transpose,
                .run = transpose)
CONVERSION_PEER(coo2csr, .name = "cusparse-coosort", .prepare = prepare_compress, .run = compress)
CONVERSION_PEER(assemble, .name = "cusparse-gather", .prepare = prepare_gather, .run = gather)
