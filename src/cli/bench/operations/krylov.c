/* One iteration of CG or BiCGStab. A run is `count` iterations from y = 0 for the right-hand side
 * x, its start included. */
#include "cli/bench/bench.h"

#include <math.h>

enum { CG, BICGSTAB };
enum { ITERATIONS = 100, LARGE_ENTRIES = 5000000 };

static lac_status pose(const cli_job *job, int kind, bench_entrant *e)
{
    const bench_case *a = e->subject;
    if (kind == CG ? !a->definite : !a->full_diagonal)
        return cli_fail(LAC_ERROR_UNAVAILABLE, "%s is not %s", a->name,
                        kind == CG ? "positive definite" : "square with a full diagonal");
    e->precond = cli_text(job, "precond", "jacobi");
    e->count = ITERATIONS / (kind == CG ? 1 : 2);
    if (a->entries > LARGE_ENTRIES)
        e->count /= job->context == job->host ? 5 : 2;
    CLI_TRY(bench_random_dense(e, a->rows, 1, &e->x));
    return lac_dense_create(e->context, a->rows, 1, a->type, &e->y);
}

static lac_status prepare(bench_entrant *e)
{
    lac_solver **solver = e->state;
    lac_solve_options options = {.solver = e->runner->parameter == CG ? "cg" : "bicgstab",
                                 .precond = e->precond,
                                 .method = e->method,
                                 .max_iterations = 1};
    CLI_TRY(lac_solver_create(e->a, &options, solver));
    return lac_solver_update(*solver);
}

static lac_status run(bench_entrant *e)
{
    lac_solver **solver = e->state;
    int64_t count = bench_iterations(e);
    CLI_TRY(lac_dense_fill(e->y, lac_real(0)));
    CLI_TRY(lac_solver_iterate(*solver, e->x, e->y, count, &e->steps));
    if (e->steps < BENCH_TRIAL_ITERATIONS)
        return cli_fail(LAC_ERROR_UNAVAILABLE, "the iteration ends at once on %s",
                        e->subject->name);
    return LAC_OK;
}

/* Only a solve's report names the method of the products; `prepare` limits it to one step. */
static lac_status name_method(bench_entrant *e)
{
    lac_solver **solver = e->state;
    lac_dense *guess = NULL;
    lac_solve_report report = {0};
    CLI_TRY(lac_dense_copy(e->context, e->y, &guess));
    lac_status status = lac_solver_solve(*solver, e->x, guess, &report);
    lac_dense_free(guess);
    e->method = report.method;
    return status == LAC_ERROR_NOT_CONVERGED ? LAC_OK : status;
}

static void release(bench_entrant *e)
{
    lac_solver **solver = e->state;
    lac_solver_free(*solver);
}

/* Rounding errors grow from one iteration to the next, so only a few are compared. */
static lac_status check(const bench_entrant *first, bench_entrant *e)
{
    return e == first ? LAC_OK : bench_agree(first, e, 100 * sqrt(bench_epsilon(e->subject)));
}

/* Per product: the values, and reading and writing three vectors. */
static double floor_bytes(const bench_entrant *e)
{
    const bench_case *a = e->subject;
    double product = bench_value_bytes(a) + 6 * (double)a->rows * (double)lac_value_size(a->type);
    return e->runner->parameter == CG ? product : 2 * product;
}

#define KRYLOV(id, kind)                                                                 \
    BENCH_OPERATION(id, .name = #id, .methods = "spmv", .parameter = kind, .pose = pose, \
                    .ours = {.parameter = kind,                                          \
                             .state_size = sizeof(lac_solver *),                         \
                             .prepare = prepare,                                         \
                             .run = run,                                                 \
                             .collect = name_method,                                     \
                             .release = release},                                        \
                    .check = check, .floor_bytes = floor_bytes)

KRYLOV(cg, CG)
KRYLOV(bicgstab, BICGSTAB)
