/* Batches. One launch solves all the small systems that BiCGStab can, and an ordinary solver then
 * takes each of the others. */
#include "solvers/batch/batch_kernels.h"
#include "solvers/solver.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

enum {
    MOST_ROWS = 4096, /* a larger system is better shared among all threads */
    TEAMS_PER_UNIT = 32,
    PATIENCE = 300, /* of `auto` */
};

static bool suits_one_launch(const lac_solver *solver)
{
    const lac_system *a = &solver->a;
    const lac_precond_kind *precond = solver->precond_named;
    bool method = solver->krylov_named == &lac_bicgstab ||
                  (lac_is_automatic(solver) && precond != &lac_no_precond);
    return method && (!precond || precond == &lac_jacobi || precond == &lac_no_precond) &&
           a->rows == a->cols && a->rows <= MOST_ROWS && !a->view.members && !a->method &&
           !solver->options.progress && !solver->options.history;
}

static batch_steps steps_of(const lac_dense *dense)
{
    return (batch_steps){dense->desc.batch_stride, lac_column_step(dense), lac_row_step(dense)};
}

static lac_status launch(lac_stream *stream, lac_arena *scratch, const lac_solver *solver,
                         const lac_dense *b, lac_dense *x, batch_outcome *outcomes)
{
    const lac_system *a = &solver->a;
    const lac_view *view = &a->view;
    const lac_solve_options *options = &solver->options;
    int64_t systems = b->desc.batch * b->desc.cols;
    int64_t teams = lac_on_cpu(stream)
                        ? lac_threads_for(a->context, systems * view->csr.entries, 2000)
                        : TEAMS_PER_UNIT * a->context->units;
    teams = lac_min(teams, systems);
    batch_args args = {
        view->csr.offsets,
        view->csr.columns,
        view->csr.values,
        b->values,
        x->values,
        .work = lac_take(scratch, teams * BATCH_VECTORS * a->rows, lac_value_size(a->type)),
        .outcomes = lac_take(scratch, systems, sizeof *outcomes),
        .count = teams,
        .systems = systems,
        .rhs_columns = b->desc.cols,
        .rows = a->rows,
        .offsets_stride = view->offsets_stride,
        .columns_stride = view->columns_stride,
        .values_stride = view->values_stride,
        .b_steps = steps_of(b),
        .x_steps = steps_of(x),
        .jacobi = solver->precond_named != &lac_no_precond,
        .limit = lac_min(options->max_iterations, solver->krylov_named ? INT32_MAX : PATIENCE),
        .rtol = lac_number(a->type, options->rtol, 0),
        .accuracy = lac_number(a->type, lac_accuracy_wanted(solver, true), 0),
    };
    LAC_TRY(scratch->status);
    int variant = lac_variant(a->type, view->csr.index);
    LAC_TRY(lac_on_cpu(stream) ? LAC_LAUNCH_WITH(stream, batch_solve, variant, &args)
                               : LAC_LAUNCH_WITH(stream, batch_group_solve, variant, &args));
    return lac_download(stream, outcomes, args.outcomes, systems, sizeof *outcomes);
}

static lac_status wrap_member(const lac_dense *batch, int64_t member, lac_dense **dense)
{
    lac_dense_desc desc = batch->desc;
    void *values =
        lac_element(batch->values, member * desc.batch_stride, lac_value_size(desc.type));
    desc.batch = desc.batch_stride = 0;
    return lac_dense_wrap_as(lac_context_of(batch), &desc, values, dense);
}

static lac_status solve_alone(const lac_solver *solver, int64_t member, const lac_dense *b,
                              lac_dense *x, lac_solve_report *report, bool *stopped)
{
    lac_csr csr = lac_view_member(&solver->a.view, member);
    lac_matrix_desc desc = {LAC_CSR,     csr.type,    csr.index,
                            csr.rows,    csr.cols,    csr.entries,
                            csr.offsets, csr.columns, .values = csr.values};
    lac_solve_options options = lac_solver_options(solver);
    lac_matrix *a = NULL;
    lac_dense *own_b = NULL, *own_x = NULL;
    lac_solver *own = NULL;
    lac_status status = lac_matrix_wrap(solver->a.context, &desc, &a);
    status = status ? status : lac_matrix_announce_changes(a);
    status = status ? status : wrap_member(b, member, &own_b);
    status = status ? status : wrap_member(x, member, &own_x);
    status = status ? status : lac_solver_create(a, &options, &own);
    status = status ? status : lac_solver_solve(own, own_b, own_x, report);
    *stopped = own && own->stopped;
    lac_solver_free(own);
    lac_dense_free(own_x);
    lac_dense_free(own_b);
    lac_matrix_free(a);
    return status;
}

/* Keeps the worst figures, and the names of the latest. */
static void merge(lac_solve_report *all, const lac_solve_report *one)
{
    all->residual = fmax(all->residual, one->residual);
    all->backward_error = fmax(all->backward_error, one->backward_error);
    all->iterations = lac_max(all->iterations, one->iterations);
    all->setup_seconds += one->setup_seconds;
    all->solver = one->solver;
    all->precond = one->precond;
    all->method = one->method;
}

/* Reports the member's columns that the launch solved, and returns whether those are all. */
static bool merge_outcomes(const lac_solver *solver, const batch_outcome *outcomes, int64_t columns,
                           lac_solve_report *report)
{
    bool all = true;
    for (const batch_outcome *one = outcomes; one < outcomes + columns; one++) {
        all = all && one->solved;
        if (!one->solved)
            continue;
        report->residual =
            fmax(report->residual, lac_magnitude_value(solver->a.type, one->residual));
        report->backward_error =
            fmax(report->backward_error, lac_magnitude_value(solver->a.type, one->backward));
        report->iterations = lac_max(report->iterations, one->iterations);
    }
    return all;
}

static lac_status finish_members(const lac_solver *solver, const lac_dense *b, lac_dense *x,
                                 const batch_outcome *outcomes, lac_solve_report *report)
{
    char message[1024] = "";
    bool stopped = false;
    for (int64_t member = 0; member < b->desc.batch && !stopped; member++) {
        if (merge_outcomes(solver, outcomes + member * b->desc.cols, b->desc.cols, report))
            continue;
        lac_solve_report own = {0};
        lac_status status = solve_alone(solver, member, b, x, &own, &stopped);
        if (status && (!*message || status != LAC_ERROR_NOT_CONVERGED))
            snprintf(message, sizeof message, "matrix %" PRId64 " of the batch: %s", member + 1,
                     lac_last_error());
        if (status && status != LAC_ERROR_NOT_CONVERGED)
            return lac_fail(status, "%s", message);
        merge(report, &own);
    }
    if (stopped && !*message)
        return lac_fail(LAC_ERROR_NOT_CONVERGED, "stopped by the progress callback");
    return *message ? lac_fail(LAC_ERROR_NOT_CONVERGED, "%s", message) : LAC_OK;
}

lac_status lac_solve_batch(lac_solver *solver, const lac_dense *b, lac_dense *x,
                           lac_solve_report *report)
{
    lac_stream *stream = lac_stream_of(solver);
    lac_change change = LAC_UNCHANGED;
    LAC_TRY(lac_system_update(stream, &solver->a, &change));
    int64_t systems = b->desc.batch * b->desc.cols;
    batch_outcome *outcomes = lac_host_alloc(solver->a.context, systems, sizeof *outcomes);
    if (!outcomes)
        return LAC_ERROR_MEMORY;
    memset(outcomes, 0, (size_t)systems * sizeof *outcomes);

    lac_status status = LAC_OK;
    if (suits_one_launch(solver)) {
        lac_arena scratch = {.stream = stream};
        status = launch(stream, &scratch, solver, b, x, outcomes);
        lac_arena_free(&scratch);
        report->solver = lac_bicgstab.name;
        report->precond = (solver->precond_named ? solver->precond_named : &lac_jacobi)->name;
        report->method = "batch";
    }
    if (!status)
        status = finish_members(solver, b, x, outcomes, report);
    lac_host_free(solver->a.context, outcomes);
    return status;
}
