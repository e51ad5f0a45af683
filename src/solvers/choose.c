/* The attempts of `auto`: rules in a fixed order, each of which proposes one attempt or passes.
 * docs/solvers.md tells the same in words. Costs are counts, never times, so that the same input
 * always gets the same choice. */
#include "solvers/solver.h"

#include <math.h>
#include <stdio.h>

#define PASS LAC_ERROR_UNAVAILABLE
typedef lac_status rule(lac_job *job, lac_attempt *attempt);

/* Costs are in units of one entry of a product on the CPU. */
static const double COST_OF_ROW = 8, COST_OF_FLOP = 0.1, COST_OF_FACTOR_ENTRY = 80;
static const double GPU_SPEED = 30, GPU_LAUNCHES = 30000;

enum {
    SMALL = 150000,  /* entries below which a factorisation is tried at once, */
    LARGE = 1000000, /* and from which even ordering A costs as much as many a whole solve */
    GLANCE = 40,     /* iterations that cost less than ordering A */
    LONG_GLANCE = 500,
    MULTIGRID_ON_CPU = 400, /* iterations with Jacobi that cost as much as a solve by multigrid */
    MULTIGRID_ON_GPU = 150,
    MULTIGRID_WEIGHT = 6,   /* and as one iteration with it, */
    ILUT_WEIGHT = 10,       /* or with ILUT */
    JUMP = 1000,            /* a spread of the diagonal that tells of jumping coefficients */
    USUAL_ITERATIONS = 300, /* a factorisation that costs less than twice this comes first */
    DENSE_ROW = 20,         /* entries per row from which LU's factors are too full for KLU */
    KLU_ENTRIES = 1 << 28,
    DISSECTION_FLOPS = 50000, /* per entry of A, from which nested dissection repays its cost */
};

static const lac_system *system_of(const lac_job *job)
{
    return &job->solver->a;
}

static double entries_of(const lac_job *job)
{
    return (double)system_of(job)->view.csr.entries;
}

static bool is_square(const lac_job *job)
{
    return system_of(job)->rows == system_of(job)->cols;
}

static bool has_diagonal(const lac_job *job)
{
    return is_square(job) && system_of(job)->matrix && system_of(job)->traits.zero_diagonal < 0;
}

static bool may_be_definite(const lac_job *job)
{
    const lac_system *a = system_of(job);
    return a->traits.hermitian && (a->traits.diagonal_sign || !a->matrix) &&
           !job->solver->choice.indefinite;
}

static const lac_krylov_method *natural_method(const lac_job *job)
{
    if (!is_square(job))
        return &lac_lsmr;
    if (!system_of(job)->traits.hermitian)
        return &lac_bicgstab;
    return may_be_definite(job) ? &lac_cg : &lac_minres;
}

/* With the named preconditioner, or else the best diagonal one. */
static lac_status propose(const lac_job *job, const lac_krylov_method *method, double patience,
                          lac_attempt *attempt)
{
    const lac_solver *solver = job->solver;
    const lac_system *a = &solver->a;
    bool jacobi = method == &lac_lsmr ? a->matrix && a->rows > a->cols : has_diagonal(job);
    attempt->method = method;
    attempt->precond = solver->precond_named ? solver->precond_named
                       : jacobi              ? &lac_jacobi
                                             : &lac_no_precond;
    attempt->patience = patience < 1e15 ? (int64_t)patience : 0;
    attempt->accuracy = lac_accuracy_wanted(solver, attempt->patience && entries_of(job) < LARGE);
    return LAC_OK;
}

static lac_status analyse(lac_job *job, lac_factorisation kind, bool thorough,
                          lac_forecast *forecast)
{
    lac_status status = lac_direct_analyse(job->stream, &job->solver->direct, system_of(job), kind,
                                           thorough, forecast);
    if (status == LAC_ERROR_UNAVAILABLE)
        snprintf(job->obstacle, sizeof job->obstacle, "%s", lac_last_error());
    return status;
}

/* KLU wins while a factor's entry takes few flops. Its ordering and forecast assume pivots on the
 * diagonal and a pattern that is nearly symmetric, and it has 32-bit indices. */
static lac_status prefers_klu(lac_job *job, bool *klu)
{
    const lac_system *a = system_of(job);
    double entries = entries_of(job), rows = (double)a->rows, symmetry = 1;
    lac_forecast forecast;
    *klu = false;
    if (entries >= DENSE_ROW * rows || entries + rows > KLU_ENTRIES)
        return LAC_OK;
    if (!has_diagonal(job) && entries > SMALL / 3.0)
        LAC_TRY(lac_direct_symmetry(job->stream, &job->solver->direct, a, &symmetry));
    if (symmetry < 0.25)
        return LAC_OK;
    LAC_TRY(analyse(job, LAC_LU_SPARSE, false, &forecast));
    double most = (has_diagonal(job) ? 70 : 25) * (1 + lac_value_is_complex(a->type));
    *klu = forecast.flops <= most * forecast.entries && forecast.entries < KLU_ENTRIES;
    return LAC_OK;
}

static bool suits_cholesky(const lac_job *job)
{
    return is_square(job) && may_be_definite(job);
}

/* What the first factorisation in line would cost, in iterations of the natural method for each
 * right-hand side; infinite if it cannot be had. */
static lac_status cost_of_factoring(lac_job *job, double *iterations)
{
    const lac_system *a = system_of(job);
    lac_forecast forecast = {0};
    bool klu = false;
    lac_status status = is_square(job) && !suits_cholesky(job) ? prefers_klu(job, &klu) : LAC_OK;
    lac_factorisation kind = !is_square(job)       ? a->rows > a->cols ? LAC_QR : LAC_LQ
                             : suits_cholesky(job) ? LAC_CHOLESKY
                             : klu                 ? LAC_LU_SPARSE
                                                   : LAC_LU_FRONTAL;
    if (!status)
        status = analyse(job, kind, false, &forecast);
    *iterations = INFINITY;
    if (status || !lac_direct_fits(&forecast))
        return status == LAC_ERROR_UNAVAILABLE ? LAC_OK : status;

    const lac_krylov_method *method = natural_method(job);
    double product = entries_of(job) + COST_OF_ROW * (double)a->rows;
    product *= 1 + lac_value_is_complex(a->type);
    if (!lac_on_cpu(job->stream))
        product = product / GPU_SPEED + GPU_LAUNCHES;
    double iteration = method == &lac_bicgstab || method == &lac_lsmr ? 2 * product : product;
    *iterations = (COST_OF_FLOP * forecast.flops + COST_OF_FACTOR_ENTRY * forecast.entries) /
                  iteration / (double)lac_max(1, job->columns);
    return LAC_OK;
}

/* Passes unless a factorisation costs so much that iterations, each `weight` times as dear as the
 * natural method's, stand a chance. */
static lac_status propose_before_factoring(lac_job *job, const lac_krylov_method *method,
                                           double weight, lac_attempt *attempt)
{
    double cost = 0;
    LAC_TRY(cost_of_factoring(job, &cost));
    if (cost < 2 * USUAL_ITERATIONS)
        return PASS;
    return propose(job, method, cost / weight, attempt);
}

static bool suits_multigrid(const lac_job *job)
{
    return has_diagonal(job) && system_of(job)->traits.diagonal_sign &&
           !job->solver->choice.indefinite;
}

/* A well-conditioned system is solved before it could have been ordered or coarsened. */
static lac_status glance(lac_job *job, lac_attempt *attempt)
{
    const lac_traits *traits = &system_of(job)->traits;
    bool dominant = has_diagonal(job) && traits->row_ratio < 1.7;
    double patience = GLANCE;
    if (entries_of(job) < LARGE) {
        if (!dominant && (entries_of(job) < SMALL || !has_diagonal(job)))
            return PASS;
    } else if (suits_multigrid(job) && may_be_definite(job)) {
        if (!dominant && traits->diagonal_spread > JUMP)
            return PASS;
        /* A constant stencil's iterations are so cheap that they deserve their full chance. */
        patience = !traits->constant_diagonal ? 2 * GLANCE
                   : lac_on_cpu(job->stream)  ? MULTIGRID_ON_CPU
                                              : MULTIGRID_ON_GPU;
        patience = fmax(GLANCE, patience / (double)lac_max(1, job->columns));
    } else {
        patience = LONG_GLANCE;
    }
    return propose(job, natural_method(job), patience, attempt);
}

static lac_status with_precond(const lac_precond_kind *precond, lac_status proposal,
                               lac_attempt *attempt)
{
    attempt->precond = precond;
    return proposal;
}

/* Before a large A is ordered. */
static lac_status early_multigrid(lac_job *job, lac_attempt *attempt)
{
    if (entries_of(job) < LARGE || !suits_multigrid(job))
        return PASS;
    double patience = may_be_definite(job) ? USUAL_ITERATIONS : GLANCE;
    return with_precond(&lac_amg, propose(job, natural_method(job), patience, attempt), attempt);
}

static lac_status multigrid(lac_job *job, lac_attempt *attempt)
{
    if (!suits_multigrid(job) || !may_be_definite(job))
        return PASS;
    LAC_TRY(with_precond(
        &lac_amg, propose_before_factoring(job, &lac_cg, MULTIGRID_WEIGHT, attempt), attempt));
    bool tried =
        entries_of(job) >= LARGE && attempt->patience && attempt->patience < 2 * USUAL_ITERATIONS;
    return tried ? PASS : LAC_OK;
}

static lac_status diagonal_krylov(lac_job *job, lac_attempt *attempt)
{
    return propose_before_factoring(job, natural_method(job), 1, attempt);
}

static lac_status threshold_ilu(lac_job *job, lac_attempt *attempt)
{
    if (!is_square(job))
        return PASS;
    LAC_TRY(with_precond(&lac_ilut, propose_before_factoring(job, &lac_gmres, ILUT_WEIGHT, attempt),
                         attempt));
    return attempt->patience && attempt->patience < USUAL_ITERATIONS ? PASS : LAC_OK;
}

/* CG has just met negative curvature. */
static lac_status minres_after_cg(lac_job *job, lac_attempt *attempt)
{
    const lac_precond_kind *named = job->solver->precond_named;
    if (job->ending != LAC_INDEFINITE ||
        (named && named != &lac_jacobi && named != &lac_no_precond))
        return PASS;
    if (named || !system_of(job)->matrix)
        return propose(job, &lac_minres, 0, attempt);
    return propose_before_factoring(job, &lac_minres, 1, attempt);
}

static lac_status propose_factors(lac_job *job, lac_factorisation kind, lac_attempt *attempt)
{
    lac_forecast forecast;
    LAC_TRY(analyse(job, kind, false, &forecast));
    if ((kind == LAC_CHOLESKY || kind == LAC_LU_FRONTAL) &&
        forecast.flops > DISSECTION_FLOPS * entries_of(job))
        LAC_TRY(analyse(job, kind, true, &forecast));
    attempt->factorisation = kind;
    if (lac_direct_fits(&forecast))
        return LAC_OK;
    lac_direct_drop(&job->solver->direct, kind);
    snprintf(job->obstacle, sizeof job->obstacle,
             "a direct solve (%s) would need about %.3g GB, but %.3g GB are free",
             lac_factorisation_name(kind), forecast.bytes / 1e9,
             (double)lac_host_memory_available() / 1e9);
    job->solver->choice.too_large = true;
    return PASS;
}

static lac_status cholesky(lac_job *job, lac_attempt *attempt)
{
    return suits_cholesky(job) ? propose_factors(job, LAC_CHOLESKY, attempt) : PASS;
}

static lac_status sparse_lu(lac_job *job, lac_attempt *attempt)
{
    bool klu = false;
    if (is_square(job) && !job->solver->choice.too_large)
        LAC_TRY(prefers_klu(job, &klu));

    return klu ? propose_factors(job, LAC_LU_SPARSE, attempt) : PASS;
}

static lac_status frontal_lu(lac_job *job, lac_attempt *attempt)
{
    const lac_choice *choice = &job->solver->choice;
    if (!is_square(job) || choice->singular || choice->too_large)
        return PASS;
    return propose_factors(job, LAC_LU_FRONTAL, attempt);
}

static lac_status orthogonal(lac_job *job, lac_attempt *attempt)
{
    if (job->solver->choice.too_large)
        return PASS;
    return propose_factors(job, system_of(job)->rows < system_of(job)->cols ? LAC_LQ : LAC_QR,
                           attempt);
}

/* For a wide, inconsistent system that LSMR could not finish: least squares, if not least norm. */
static lac_status wide_qr(lac_job *job, lac_attempt *attempt)
{
    if (system_of(job)->rows >= system_of(job)->cols || job->solver->choice.too_large)
        return PASS;
    return propose_factors(job, LAC_QR, attempt);
}

static lac_status named_krylov(lac_job *job, lac_attempt *attempt)
{
    return propose(job, job->solver->krylov_named, 0, attempt);
}

/* For an operator or a named preconditioner. */
static lac_status fitting_krylov(lac_job *job, lac_attempt *attempt)
{
    const lac_precond_kind *named = job->solver->precond_named;
    const lac_krylov_method *method = natural_method(job);
    bool diagonal = !named || named == &lac_jacobi || named == &lac_no_precond;
    if (!diagonal && (method == &lac_minres || !named->hermitian))
        method = &lac_bicgstab;
    return propose(job, method, 0, attempt);
}

static lac_status gmres(lac_job *job, lac_attempt *attempt)
{
    bool own = job->solver->precond_named == &lac_own_precond;
    if (!is_square(job) || job->solver->choice.singular)
        return PASS;
    return propose(job, own ? &lac_fgmres : &lac_gmres, 0, attempt);
}

/* It converges on any system in the end, and tells an inconsistent one. */
static lac_status lsmr(lac_job *job, lac_attempt *attempt)
{
    return propose(job, &lac_lsmr, 0, attempt);
}

static rule *const for_auto[] = {glance,          early_multigrid,
                                 multigrid,       diagonal_krylov,
                                 minres_after_cg, threshold_ilu,
                                 cholesky,        sparse_lu,
                                 frontal_lu,      orthogonal,
                                 gmres,           lsmr,
                                 wide_qr,         NULL};
static rule *const for_direct[] = {cholesky, sparse_lu, frontal_lu, orthogonal, wide_qr, NULL};
static rule *const for_precond[] = {fitting_krylov, minres_after_cg, gmres, NULL};
static rule *const for_krylov[] = {named_krylov, NULL};

lac_status lac_choose(lac_job *job, bool *found)
{
    lac_solver *solver = job->solver;
    lac_choice *choice = &solver->choice;
    rule *const *rules = solver->krylov_named                         ? for_krylov
                         : solver->direct_named                       ? for_direct
                         : solver->precond_named || !solver->a.matrix ? for_precond
                                                                      : for_auto;
    *found = false;
    while (rules[choice->next_rule]) {
        lac_attempt attempt = {0};
        lac_status status = rules[choice->next_rule++](job, &attempt);
        if (status == PASS)
            continue;
        *found = choice->proposed = !status;
        solver->attempt = attempt;
        return status;
    }
    if (choice->proposed)
        return LAC_OK;
    return lac_fail(choice->too_large ? LAC_ERROR_MEMORY : LAC_ERROR_UNAVAILABLE, "%s",
                    job->obstacle);
}
