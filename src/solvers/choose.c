/* The attempts of `auto`, in order. */
#include "solvers/solver.h"

lac_status lac_choose(lac_job *job, bool *found)
{
    lac_solver *solver = job->solver;
    const lac_system *a = &solver->a;
    const lac_traits *traits = &a->traits;
    const lac_krylov_method *order[] = {
        traits->hermitian ? traits->diagonal_sign ? &lac_cg : &lac_minres : &lac_bicgstab,
        &lac_gmres, &lac_lsmr};
    if (solver->direct_named)
        return lac_fail(LAC_ERROR_UNAVAILABLE, "direct solves need the SuiteSparse module");
    int rule = solver->next_rule++;
    *found = rule < (solver->krylov_named || a->rows != a->cols ? 1 : 3);
    if (!*found)
        return LAC_OK;
    const lac_krylov_method *method = solver->krylov_named ? solver->krylov_named
                                      : a->rows != a->cols ? &lac_lsmr
                                                           : order[rule];
    bool jacobi =
        a->matrix && (method == &lac_lsmr ? a->rows > a->cols : traits->zero_diagonal < 0);
    solver->attempt = (lac_attempt){
        .method = method,
        .precond = solver->precond_named ? solver->precond_named
                   : jacobi              ? &lac_jacobi
                                         : &lac_no_precond,
        .accuracy = solver->krylov_named ? 0 : LAC_ERROR_PER_RTOL * solver->options.rtol,
    };
    return LAC_OK;
}
