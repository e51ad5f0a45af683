/* cusparseSpGEMM by its fastest algorithm that has the memory, and cusparseSpGEMMreuse. Every
 * buffer and the arrays of C are allocated in the set-up. */
#include "cuda/peer.h"

static const struct {
    const char *name;
    cusparseSpGEMMAlg_t algorithm;
    float share;
} ladder[] = {
    {"cusparse-default", CUSPARSE_SPGEMM_DEFAULT, 0},
    {"cusparse-alg2", CUSPARSE_SPGEMM_ALG2, 1},
    {"cusparse-alg3", CUSPARSE_SPGEMM_ALG3, 0.2F},
    {"cusparse-alg3", CUSPARSE_SPGEMM_ALG3, 0.04F},
};

enum { BUFFERS = 5 };

typedef struct {
    cusparseSpMatDescr_t a, b, c;
    cusparseSpGEMMDescr_t product;
    cusparseSpGEMMAlg_t algorithm;
    float share;
    bool reuses;
    lac_value_type type;
    size_t bytes[BUFFERS];
    void *buffers[BUFFERS], *offsets, *columns, *values;
    int64_t entries;
} spgemm;

#define PLAIN_OPS peer_sparse, CUSPARSE_OPERATION_NON_TRANSPOSE, CUSPARSE_OPERATION_NON_TRANSPOSE
#define PATTERNS(s) PLAIN_OPS, (s)->a, (s)->b, (s)->c, (s)->algorithm, (s)->product
#define PRODUCT(s)                                                                             \
    PLAIN_OPS, peer_one((s)->type), (s)->a, (s)->b, peer_zero(), (s)->c, peer_type((s)->type), \
        (s)->algorithm, (s)->product
#define BUFFER(s, i) &(s)->bytes[i], (s)->buffers[i]

static void release(bench_entrant *e)
{
    spgemm *s = e->state;
    const cusparseSpMatDescr_t matrices[] = {s->a, s->b, s->c};
    for (int i = 0; i < 3; i++)
        if (matrices[i])
            cusparseDestroySpMat(matrices[i]);
    if (s->product)
        cusparseSpGEMM_destroyDescr(s->product);
    for (int i = 0; i < BUFFERS; i++)
        cudaFree(s->buffers[i]);
    cudaFree(s->offsets);
    cudaFree(s->columns);
    cudaFree(s->values);
    *s = (spgemm){0};
    e->bytes = 0;
}

static lac_status describe(bench_entrant *e, cusparseSpGEMMAlg_t algorithm)
{
    spgemm *s = e->state;
    const bench_case *a = e->subject;
    cusparseIndexType_t index = peer_index(a->index);
    CLI_TRY(peer_open(e));
    release(e);
    s->type = a->type;
    s->algorithm = algorithm;
    CLI_TRY(peer_matrix(e->a, &s->a));
    CLI_TRY(peer_matrix(e->b ? e->b : e->a, &s->b));
    CUDA_TRY(cudaMalloc(&s->offsets, (size_t)(a->rows + 1) * lac_index_size(a->index)));
    CUSPARSE_TRY(cusparseCreateCsr(&s->c, a->rows, a->rows, 0, s->offsets, NULL, NULL, index, index,
                                   CUSPARSE_INDEX_BASE_ZERO, peer_type(a->type)));
    return peer_cusparse(cusparseSpGEMM_createDescr(&s->product));
}

static lac_status take_buffer(bench_entrant *e, int i)
{
    spgemm *s = e->state;
    return peer_alloc(e, s->bytes[i], &s->buffers[i]);
}

static void drop_buffer(spgemm *s, int i)
{
    cudaFree(s->buffers[i]);
    s->buffers[i] = NULL;
}

static lac_status allocate_result(bench_entrant *e)
{
    spgemm *s = e->state;
    int64_t rows = 0, cols = 0;
    CUSPARSE_TRY(cusparseSpMatGetSize(s->c, &rows, &cols, &s->entries));
    CUDA_TRY(cudaMalloc(&s->columns, (size_t)s->entries * lac_index_size(e->subject->index)));
    CUDA_TRY(cudaMalloc(&s->values, (size_t)s->entries * lac_value_size(s->type)));
    CUDA_TRY(
        cudaMemsetAsync(s->values, 0, (size_t)s->entries * lac_value_size(s->type), peer_stream));
    return peer_cusparse(cusparseCsrSetPointers(s->c, s->offsets, s->columns, s->values));
}

/* The documented sequence of calls. The first time, it allocates what each asks for. */
static lac_status multiply(bench_entrant *e, bool first)
{
    spgemm *s = e->state;
    CUSPARSE_TRY(cusparseSpGEMM_workEstimation(PRODUCT(s), &s->bytes[0], NULL));
    CLI_TRY(first ? take_buffer(e, 0) : LAC_OK);
    CUSPARSE_TRY(cusparseSpGEMM_workEstimation(PRODUCT(s), BUFFER(s, 0)));
    if (s->algorithm == CUSPARSE_SPGEMM_DEFAULT) {
        CUSPARSE_TRY(cusparseSpGEMM_compute(PRODUCT(s), &s->bytes[1], NULL));
    } else {
        CUSPARSE_TRY(cusparseSpGEMM_estimateMemory(PRODUCT(s), s->share, &s->bytes[2], NULL, NULL));
        CLI_TRY(first ? take_buffer(e, 2) : LAC_OK);
        CUSPARSE_TRY(
            cusparseSpGEMM_estimateMemory(PRODUCT(s), s->share, BUFFER(s, 2), &s->bytes[1]));
    }
    CLI_TRY(first ? take_buffer(e, 1) : LAC_OK);
    CUSPARSE_TRY(cusparseSpGEMM_compute(PRODUCT(s), BUFFER(s, 1)));
    CLI_TRY(first ? allocate_result(e) : LAC_OK);
    return peer_cusparse(cusparseSpGEMM_copy(PRODUCT(s)));
}

static lac_status prepare_whole(bench_entrant *e)
{
    spgemm *s = e->state;
    lac_status status = LAC_ERROR_DEVICE;
    for (size_t rung = 0; status && rung < sizeof ladder / sizeof *ladder; rung++) {
        CLI_TRY(describe(e, ladder[rung].algorithm));
        s->share = ladder[rung].share;
        e->method = ladder[rung].name;
        status = multiply(e, true);
    }
    return status;
}

static lac_status analyse_for_reuse(bench_entrant *e)
{
    spgemm *s = e->state;
    CLI_TRY(describe(e, CUSPARSE_SPGEMM_DEFAULT));
    s->reuses = true;
    CUSPARSE_TRY(cusparseSpGEMMreuse_workEstimation(PATTERNS(s), BUFFER(s, 0)));
    CLI_TRY(take_buffer(e, 0));
    CUSPARSE_TRY(cusparseSpGEMMreuse_workEstimation(PATTERNS(s), BUFFER(s, 0)));
    CUSPARSE_TRY(cusparseSpGEMMreuse_nnz(PATTERNS(s), BUFFER(s, 1), BUFFER(s, 2), BUFFER(s, 3)));
    for (int i = 1; i <= 3; i++)
        CLI_TRY(take_buffer(e, i));
    CUSPARSE_TRY(cusparseSpGEMMreuse_nnz(PATTERNS(s), BUFFER(s, 1), BUFFER(s, 2), BUFFER(s, 3)));
    drop_buffer(s, 0);
    drop_buffer(s, 1);
    CLI_TRY(allocate_result(e));
    CUSPARSE_TRY(cusparseSpGEMMreuse_copy(PATTERNS(s), BUFFER(s, 4)));
    CLI_TRY(take_buffer(e, 4));
    CUSPARSE_TRY(cusparseSpGEMMreuse_copy(PATTERNS(s), BUFFER(s, 4)));
    drop_buffer(s, 2);
    return LAC_OK;
}

/* Where the reuse path fails, a user has to multiply afresh. */
static lac_status prepare_reuse(bench_entrant *e)
{
    return analyse_for_reuse(e) ? prepare_whole(e) : LAC_OK;
}

static lac_status run(bench_entrant *e)
{
    spgemm *s = e->state;
    if (s->reuses)
        return peer_cusparse(cusparseSpGEMMreuse_compute(PRODUCT(s)));
    cusparseSpGEMM_destroyDescr(s->product);
    s->product = NULL;
    CUSPARSE_TRY(cusparseSpGEMM_createDescr(&s->product));
    return multiply(e, false);
}

static lac_status collect(bench_entrant *e)
{
    const spgemm *s = e->state;
    const bench_case *a = e->subject;
    lac_matrix_desc c = {.type = a->type,
                         .index = a->index,
                         .rows = a->rows,
                         .cols = a->rows,
                         .entries = s->entries,
                         .offsets = s->offsets,
                         .columns = s->columns,
                         .values = s->values};
    return lac_matrix_wrap(e->context, &c, &e->c);
}

#define SPGEMM_PEER(id, ...)                                                    \
    BENCH_PEER(id, .state_size = sizeof(spgemm), .run = run, .wait = peer_wait, \
               .collect = collect, .release = release, __VA_ARGS__)

SPGEMM_PEER(whole, .operation = "spgemm", .name = "cusparse", .prepare = prepare_whole)
SPGEMM_PEER(reuse, .operation = "spgemm-numeric", .name = "cusparse-reuse",
            .prepare = prepare_reuse)
