/* MKL's analysed triangular solve, and its ILU(0), which takes one-based f64 matrices only. */
#include "mkl/peer.h"

#include <mkl_rci.h>

#define PLAIN SPARSE_OPERATION_NON_TRANSPOSE

static lac_status analyse(bench_entrant *e)
{
    peer_state *s = e->state;
    CLI_TRY(peer_open(e, e->b));
    s->descr.type = SPARSE_MATRIX_TYPE_TRIANGULAR;
    if (lac_matrix_attributes(e->b).triangle == LAC_UPPER)
        s->descr.mode = SPARSE_FILL_MODE_UPPER;
    return peer_optimize(
        s, e->count == 1 ? mkl_sparse_set_sv_hint(s->a, PLAIN, s->descr, MANY_CALLS)
                         : mkl_sparse_set_sm_hint(s->a, PLAIN, s->descr, SPARSE_LAYOUT_COLUMN_MAJOR,
                                                  (MKL_INT)e->count, MANY_CALLS));
}

static lac_status solve(bench_entrant *e)
{
    const peer_state *s = e->state;
    void *x = lac_dense_values(e->x), *y = lac_dense_values(e->y);
    MKL_INT rows = (MKL_INT)e->subject->rows;
    if (e->count == 1)
        return peer_mkl(MKL_TYPED(e->subject->type, trsv, PLAIN, 1, s->a, s->descr, x, y));
    return peer_mkl(MKL_TYPED(e->subject->type, trsm, PLAIN, 1, s->a, s->descr,
                              SPARSE_LAYOUT_COLUMN_MAJOR, x, (MKL_INT)e->count, rows, y, rows));
}

static lac_status count_from_one(bench_entrant *e)
{
    if (e->subject->type != LAC_F64)
        return LAC_ERROR_UNAVAILABLE;
    CLI_TRY(peer_open(e, e->a));
    return lac_matrix_convert(e->a, &(lac_convert_options){.attributes.base = 1}, &e->b);
}

/* With these parameters it prints nothing, and stops at a zero pivot. */
static lac_status factorise(bench_entrant *e)
{
    static const MKL_INT integers[128];
    static const double reals[128];
    lac_matrix_desc a = lac_matrix_describe(e->b);
    MKL_INT rows = (MKL_INT)a.rows, error = 0;
    void *factors = NULL;
    CLI_TRY(lac_matrix_acquire_values(e->c, &factors));
    dcsrilu0(&rows, a.values, a.offsets, a.columns, factors, integers, reals, &error);
    CLI_TRY(lac_matrix_release_values(e->c));
    return error ? cli_fail(LAC_ERROR_ZERO_PIVOT, "MKL: dcsrilu0 gave %d", (int)error) : LAC_OK;
}

MKL_PEER(trsv, .operation = "trsv", .name = "mkl", .prepare = analyse, .run = solve)
MKL_PEER(ilu0, .operation = "ilu0", .name = "mkl", .prepare = count_from_one, .run = factorise)
