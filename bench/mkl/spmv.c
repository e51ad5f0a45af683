/* SpMV and SpMM through MKL's inspector and executor: on CSR, on one triangle, and on BSR. */
#include "mkl/peer.h"

enum { GENERAL, SYMMETRIC, BLOCKED };

static sparse_operation_t operation(const bench_entrant *e)
{
    return e->op == LAC_PLAIN ? SPARSE_OPERATION_NON_TRANSPOSE : SPARSE_OPERATION_TRANSPOSE;
}

static sparse_layout_t layout(const bench_entrant *e)
{
    return lac_dense_describe(e->x).order == LAC_ROW_MAJOR ? SPARSE_LAYOUT_ROW_MAJOR
                                                           : SPARSE_LAYOUT_COLUMN_MAJOR;
}

static lac_status open_as(bench_entrant *e, int kind)
{
    peer_state *s = e->state;
    const bench_case *a = e->subject;
    if (kind == GENERAL)
        return peer_open(e, e->a);
    if (e->in_place || (kind == SYMMETRIC ? !a->symmetric : a->block_size == 1))
        return LAC_ERROR_UNAVAILABLE;
    lac_convert_options lower = {.attributes.kind = LAC_HERMITIAN};
    if (kind == SYMMETRIC) {
        CLI_TRY(lac_matrix_convert(e->a, &lower, &e->b));
        CLI_TRY(peer_open(e, e->b));
        s->descr.type = lac_value_is_complex(a->type) ? SPARSE_MATRIX_TYPE_HERMITIAN
                                                      : SPARSE_MATRIX_TYPE_SYMMETRIC;
        return LAC_OK;
    }
    CLI_TRY(peer_open(e, e->a));
    s->b = s->a;
    s->a = NULL;
    return peer_mkl(mkl_sparse_convert_bsr(s->b, (MKL_INT)a->block_size, SPARSE_LAYOUT_ROW_MAJOR,
                                           SPARSE_OPERATION_NON_TRANSPOSE, &s->a));
}

/* The analysis copies the values. */
static lac_status prepare(bench_entrant *e)
{
    const peer_state *s = e->state;
    CLI_TRY(open_as(e, e->runner->parameter));
    if (e->in_place)
        return LAC_OK;
    return peer_optimize(s, e->count
                                ? mkl_sparse_set_mm_hint(s->a, operation(e), s->descr, layout(e),
                                                         (MKL_INT)e->count, MANY_CALLS)
                                : mkl_sparse_set_mv_hint(s->a, operation(e), s->descr, MANY_CALLS));
}

static lac_status spmv(bench_entrant *e)
{
    const peer_state *s = e->state;
    return peer_mkl(MKL_TYPED(e->subject->type, mv, operation(e), 1, s->a, s->descr,
                              lac_dense_values(e->x), 0, lac_dense_values(e->y)));
}

static lac_status spmm(bench_entrant *e)
{
    const peer_state *s = e->state;
    MKL_INT ldx = (MKL_INT)lac_dense_describe(e->x).leading,
            ldy = (MKL_INT)lac_dense_describe(e->y).leading;
    return peer_mkl(MKL_TYPED(e->subject->type, mm, operation(e), 1, s->a, s->descr, layout(e),
                              lac_dense_values(e->x), (MKL_INT)e->count, ldx, 0,
                              lac_dense_values(e->y), ldy));
}

#define PRODUCT_PEER(routine, kind, label)                                              \
    MKL_PEER(routine##_##kind, .operation = #routine, .name = label, .parameter = kind, \
             .prepare = prepare, .run = routine)

PRODUCT_PEER(spmv, GENERAL, "mkl-csr")
PRODUCT_PEER(spmv, SYMMETRIC, "mkl-symmetric")
PRODUCT_PEER(spmv, BLOCKED, "mkl-bsr")
PRODUCT_PEER(spmm, GENERAL, "mkl-csr")
PRODUCT_PEER(spmm, BLOCKED, "mkl-bsr")
