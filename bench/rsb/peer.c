/* librsb's SpMV after one round of its tuner: on the whole matrix, and on one triangle. */
#include "cli/bench/runner.h"
#include "common/scalars.h"

#include <rsb.h>

enum { GENERAL, SYMMETRIC };

static const double TUNING_SECONDS = 0.01;

static lac_status check(rsb_err_t error)
{
    char text[256];
    if (error == RSB_ERR_NO_ERROR)
        return LAC_OK;
    rsb_strerror_r(error, text, sizeof text);
    return cli_fail(LAC_ERROR_DEVICE, "librsb: %s", text);
}

static rsb_trans_t operation(const bench_entrant *e)
{
    return e->op == LAC_PLAIN ? RSB_TRANSPOSITION_N : RSB_TRANSPOSITION_T;
}

static lac_status assemble(bench_entrant *e, struct rsb_mtx_t **matrix)
{
    static const rsb_type_t types[] = {[LAC_F32] = RSB_NUMERICAL_TYPE_FLOAT,
                                       [LAC_F64] = RSB_NUMERICAL_TYPE_DOUBLE,
                                       [LAC_C64] = RSB_NUMERICAL_TYPE_FLOAT_COMPLEX,
                                       [LAC_C128] = RSB_NUMERICAL_TYPE_DOUBLE_COMPLEX};
    rsb_flags_t flags = RSB_FLAG_DEFAULT_RSB_MATRIX_FLAGS;
    if (e->runner->parameter == SYMMETRIC) {
        CLI_TRY(lac_matrix_convert(e->a, &(lac_convert_options){.attributes.kind = LAC_HERMITIAN},
                                   &e->b));
        flags |= lac_value_is_complex(e->subject->type) ? RSB_FLAG_LOWER_HERMITIAN
                                                        : RSB_FLAG_LOWER_SYMMETRIC;
    }
    lac_matrix_desc a = lac_matrix_describe(e->b ? e->b : e->a);
    rsb_err_t error = RSB_ERR_NO_ERROR;
    *matrix = rsb_mtx_alloc_from_csr_const(a.values, a.offsets, a.columns, (rsb_nnz_idx_t)a.entries,
                                           types[a.type], (rsb_coo_idx_t)a.rows,
                                           (rsb_coo_idx_t)a.cols, 1, 1, flags, &error);
    return check(error);
}

static lac_status prepare(bench_entrant *e)
{
    static bool started;
    const bench_case *a = e->subject;
    if (e->in_place || a->index != LAC_I32 || (e->runner->parameter == SYMMETRIC && !a->symmetric))
        return LAC_ERROR_UNAVAILABLE;
    if (!started)
        CLI_TRY(check(rsb_lib_init(RSB_NULL_INIT_OPTIONS)));
    started = true;
    rsb_int_t threads = e->threads;
    CLI_TRY(check(rsb_lib_set_opt(RSB_IO_WANT_EXECUTING_THREADS, &threads)));
    CLI_TRY(assemble(e, e->state));
    return check(rsb_tune_spmm(e->state, NULL, NULL, 1, TUNING_SECONDS, operation(e),
                               peer_one(a->type), NULL, 1, RSB_FLAG_WANT_COLUMN_MAJOR_ORDER, NULL,
                               0, peer_zero(), NULL, 0));
}

static lac_status run(bench_entrant *e)
{
    return check(rsb_spmv(operation(e), peer_one(e->subject->type), *(struct rsb_mtx_t **)e->state,
                          lac_dense_values(e->x), 1, peer_zero(), lac_dense_values(e->y), 1));
}

static void release(bench_entrant *e)
{
    struct rsb_mtx_t *matrix = *(struct rsb_mtx_t **)e->state;
    if (matrix)
        rsb_mtx_free(matrix);
}

#define PEER(kind, label)                                                   \
    BENCH_PEER(kind, .operation = "spmv", .name = label, .parameter = kind, \
               .state_size = sizeof(void *), .prepare = prepare, .run = run, .release = release)

PEER(GENERAL, "librsb")
PEER(SYMMETRIC, "librsb-symmetric")
