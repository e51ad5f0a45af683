/* csrilu02 and csric02, by both policies. They work in place, and A's values are not put back
 * between runs: the peer is spared that copy. */
#include "cuda/peer.h"

#if CUSPARSE_VER_MAJOR < 13
enum { CHOLESKY = 1, LEVELS = 2 };

typedef struct {
    lac_matrix_desc c;
    cusparseMatDescr_t descriptor;
    csrilu02Info_t lu;
    csric02Info_t cholesky;
    void *buffer;
} factor;

#define WITH_MATRIX(function, ...)                                                               \
    function(peer_sparse, (int)f->c.rows, (int)f->c.entries, f->descriptor, (void *)f->c.values, \
             f->c.offsets, f->c.columns, __VA_ARGS__)
#define TYPED(name, ...)                                                             \
    peer_cusparse(f->c.type == LAC_F32   ? WITH_MATRIX(cusparseS##name, __VA_ARGS__) \
                  : f->c.type == LAC_F64 ? WITH_MATRIX(cusparseD##name, __VA_ARGS__) \
                  : f->c.type == LAC_C64 ? WITH_MATRIX(cusparseC##name, __VA_ARGS__) \
                                         : WITH_MATRIX(cusparseZ##name, __VA_ARGS__))

static cusparseSolvePolicy_t policy_of(const bench_entrant *e)
{
    return e->runner->parameter & LEVELS ? CUSPARSE_SOLVE_POLICY_USE_LEVEL
                                         : CUSPARSE_SOLVE_POLICY_NO_LEVEL;
}

static lac_status analyse(bench_entrant *e)
{
    factor *f = e->state;
    return f->lu ? TYPED(csrilu02_analysis, f->lu, policy_of(e), f->buffer)
                 : TYPED(csric02_analysis, f->cholesky, policy_of(e), f->buffer);
}

static lac_status prepare(bench_entrant *e)
{
    factor *f = e->state;
    int bytes = 0;
    f->c = lac_matrix_describe(e->c);
    if (f->c.index != LAC_I32)
        return LAC_ERROR_UNAVAILABLE;
    CLI_TRY(peer_open(e));
    CUSPARSE_TRY(cusparseCreateMatDescr(&f->descriptor));
    CUSPARSE_TRY(e->runner->parameter & CHOLESKY ? cusparseCreateCsric02Info(&f->cholesky)
                                                 : cusparseCreateCsrilu02Info(&f->lu));
    CLI_TRY(f->lu ? TYPED(csrilu02_bufferSize, f->lu, &bytes)
                  : TYPED(csric02_bufferSize, f->cholesky, &bytes));
    CLI_TRY(peer_alloc(e, (size_t)bytes, &f->buffer));
    return e->once ? LAC_OK : analyse(e);
}

static lac_status run(bench_entrant *e)
{
    factor *f = e->state;
    if (e->once)
        CLI_TRY(analyse(e));
    return f->lu ? TYPED(csrilu02, f->lu, policy_of(e), f->buffer)
                 : TYPED(csric02, f->cholesky, policy_of(e), f->buffer);
}

static void release(bench_entrant *e)
{
    factor *f = e->state;
    if (f->lu)
        cusparseDestroyCsrilu02Info(f->lu);
    if (f->cholesky)
        cusparseDestroyCsric02Info(f->cholesky);
    if (f->descriptor)
        cusparseDestroyMatDescr(f->descriptor);
    cudaFree(f->buffer);
}

#define FACTOR_PEER(id, ...)                                                     \
    BENCH_PEER(id, .state_size = sizeof(factor), .prepare = prepare, .run = run, \
               .wait = peer_wait, .release = release, __VA_ARGS__)

FACTOR_PEER(ilu0_levels, .operation = "ilu0", .name = "cusparse-levels", .parameter = LEVELS)
FACTOR_PEER(ilu0_plain, .operation = "ilu0", .name = "cusparse-no-levels")
FACTOR_PEER(ic0_levels, .operation = "ic0", .name = "cusparse-levels",
            .parameter = CHOLESKY | LEVELS)
FACTOR_PEER(ic0_plain, .operation = "ic0", .name = "cusparse-no-levels", .parameter = CHOLESKY)
#endif
