/* The Krylov methods, and what the status of a solve means. */
#include "solvers/problem.h"

static const struct {
    const char *name;
    flavour hardest;
} methods[] = {{"cg", DEFINITE},       {"minres", INDEFINITE},  {"bicgstab", UNSYMMETRIC},
               {"gmres", UNSYMMETRIC}, {"fgmres", UNSYMMETRIC}, {"lsmr", UNSYMMETRIC}};
enum { METHODS = sizeof methods / sizeof *methods };

DEVICE_TEST(every_method_solves_in_every_type)
{
    for (int v = 0; v < test_variant_count; v++) {
        for (int m = 0; m < METHODS; m++) {
            sample a = grid_sample(13, methods[m].hardest);
            lac_solve_options options = {methods[m].name, "none", .restart = 7};
            outcome plain = expect_solved(a, test_variants[v], 1, options);
            options.precond = "jacobi";
            outcome scaled = expect_solved(a, test_variants[v], 1, options);
            ck_assert_str_eq(scaled.report.solver, methods[m].name);
            ck_assert_str_eq(scaled.report.precond, "jacobi");
            EXPECT(plain.report.iterations < 150 && scaled.report.iterations < 150,
                   "%s took %d and %d iterations", methods[m].name, (int)plain.report.iterations,
                   (int)scaled.report.iterations);
        }
    }
}

/* Enough rows for several threads and groups, and enough iterations for graphs. */
DEVICE_TEST(long_runs_repeat_bit_for_bit)
{
    sample a = sample_stencil(130, 1, true);
    double complex *b = sample_values(a.rows);
    for (int m = 0; m < METHODS; m++) {
        lac_solve_options options = {methods[m].name, .max_iterations = 90, .restart = 6};
        outcome first = solve_sample(a, F64, b, options), second = solve_sample(a, F64, b, options);
        ck_assert_int_eq(first.status, LAC_ERROR_NOT_CONVERGED);
        ck_assert_int_eq(first.report.iterations, 90);
        EXPECT(first.residual < 0.5 && fabs(first.residual / first.report.residual - 1) < 1e-9,
               "%s: residual %g", methods[m].name, first.residual);
        ck_assert_mem_eq(first.x, second.x, (size_t)a.rows * sizeof *b);
    }
    expect_solved(a, F64, 1, (lac_solve_options){"cg", .rtol = 1e-10});
}

DEVICE_TEST(estimates_follow_the_true_residual)
{
    for (int m = 0; m < METHODS; m++) {
        sample a = grid_sample(13, methods[m].hardest);
        double history[6] = {0};
        outcome got = solve_sample(a, F64, sample_values(a.rows),
                                   (lac_solve_options){methods[m].name, .max_iterations = 5,
                                                       .history = history, .history_size = 6});
        EXPECT(fabs(history[4] / got.residual - 1) < 1e-4 && history[5] == 0, "%s: %g for %g",
               methods[m].name, history[4], got.residual);
    }
}

DEVICE_TEST(the_size_of_b_or_a_does_not_matter)
{
    for (int v = 0; v < test_variant_count; v++) {
        bool single = is_single(test_variants[v].type);
        double tiny = single ? 0x1p-110 : 0x1p-1000, huge = single ? 0x1p122 : 0x1p1018;
        for (int m = 0; m < METHODS; m++) {
            sample a = grid_sample(7, methods[m].hardest);
            lac_solve_options options = {methods[m].name, .precond = m % 2 ? "none" : "jacobi"};
            expect_solved(a, test_variants[v], tiny, options);
            expect_solved(a, test_variants[v], huge, options);
            ck_assert_int_eq(expect_solved(a, test_variants[v], 0, options).report.iterations, 0);
            for (int64_t k = 0; k < a.entries; k++)
                a.values[k] *= single ? 0x1p-80 : 0x1p-700;
            expect_solved(a, test_variants[v], 1, options);
        }
    }
}

DEVICE_TEST(a_solution_beyond_the_type_is_an_error)
{
    outcome got = solve_sample(sample_of(1, 1, (double[]){1e-20}), F64, (double complex[]){1e300},
                               (lac_solve_options){.solver = "cg"});
    FAILS(got.status, LAC_ERROR_OVERFLOW, "outside the range of f64");
}

DEVICE_TEST(no_success_without_convergence)
{
    enum { N = 48 };
    double *hilbert = test_alloc(N * N, sizeof *hilbert);
    for (int i = 0; i < N; i++)
        for (int j = 0; j < N; j++)
            hilbert[i * N + j] = 1.0 / (i + j + 1);
    outcome got = solve_sample(
        sample_of(N, N, hilbert), F64, sample_values(N),
        (lac_solve_options){"gmres", .restart = 2, .max_iterations = 3, .rtol = 1e-12});
    FAILS(got.status, LAC_ERROR_NOT_CONVERGED, "limit of iterations");
    ck_assert(!got.report.converged && got.report.iterations == 3);
    ck_assert_double_eq_tol(got.report.residual, got.residual, 1e-10);
}

DEVICE_TEST(an_exact_start_is_left_alone)
{
    sample a = grid_sample(5, DEFINITE);
    double complex *exact = sample_values(a.rows);
    lac_matrix *matrix = sample_matrix(test_context, a, F64);
    lac_dense *b = sample_dense(test_context, a.rows, 1, LAC_F64, product_of(a, LAC_F64, exact));
    lac_dense *x = sample_dense(test_context, a.rows, 1, LAC_F64, exact);
    for (int i = -1; i < 0 || lac_solver_name(i); i++) {
        lac_solver *solver = NULL;
        lac_solve_report report;
        OK(lac_solver_create(matrix, &(lac_solve_options){.solver = lac_solver_name(i)}, &solver));
        OK(lac_solver_solve(solver, b, x, &report));
        ck_assert(report.converged && report.iterations == 0);
        ck_assert(distance(LAC_F64, dense_values(x), exact, a.rows) == 0);
        lac_solver_free(solver);
    }
    lac_dense_free(x);
    lac_dense_free(b);
    lac_matrix_free(matrix);
}

DEVICE_TEST(a_method_that_ends_in_one_step_does_not_break_down)
{
    sample identity = sample_of(2, 2, (double[]){1, 0, 0, 1});
    for (int m = 0; m < METHODS; m++) {
        outcome got = solve_sample(identity, F64, (double complex[]){1, 0},
                                   (lac_solve_options){.solver = methods[m].name});
        ck_assert(!got.status && got.report.iterations == 1 && got.residual == 0);
    }
}

DEVICE_TEST(failures_name_their_cause)
{
    sample swap = sample_of(2, 2, (double[]){0, 1, 1, 0});
    const double complex b[] = {1, 0};
    outcome got = solve_sample(swap, F64, b, (lac_solve_options){.solver = "cg"});
    FAILS(got.status, LAC_ERROR_NOT_CONVERGED, "not definite");
    ck_assert(got.residual == 1 && got.report.residual == 1);
    got = solve_sample(swap, F64, b, (lac_solve_options){"gmres", .precond = "jacobi"});
    FAILS(got.status, LAC_ERROR_ZERO_PIVOT, "row 1");

    /* r itself is a shadow residual that breaks down here. */
    got = solve_sample(swap, F64, b, (lac_solve_options){.solver = "bicgstab"});
    OK(got.status);

    got = solve_sample(swap, F64, (double complex[]){1, NAN}, (lac_solve_options){0});
    FAILS(got.status, LAC_ERROR_INPUT, "B holds NaN or Inf in row 2");
    swap.values[1] = INFINITY;
    got = solve_sample(swap, F64, b, (lac_solve_options){0});
    FAILS(got.status, LAC_ERROR_INPUT, "row 2, column 1");
}

DEVICE_TEST(empty_systems_are_solved)
{
    static const double zeros[3];
    const double complex b[] = {1, 2, 3};
    OK(solve_sample(sample_of(0, 0, zeros), F64, b, (lac_solve_options){0}).status);
    OK(solve_sample(sample_of(0, 3, zeros), F64, b, (lac_solve_options){0}).status);
    OK(solve_sample(sample_of(3, 0, zeros), F64, b, (lac_solve_options){0}).status);
    FAILS(solve_sample(sample_of(1, 1, zeros), F64, b, (lac_solve_options){0}).status,
          LAC_ERROR_NOT_CONVERGED, "singular");
}

DEVICE_TEST(iterating_takes_the_steps_asked_for)
{
    sample a = sample_stencil(40, 1, true);
    double complex *values = sample_values(a.rows);
    lac_matrix *matrix = sample_matrix(test_context, a, F64);
    lac_dense *b = sample_dense(test_context, a.rows, 1, LAC_F64, values), *x = NULL;
    for (int m = 0; m < METHODS; m++) {
        lac_solve_options options = {methods[m].name, .max_iterations = 51, .restart = 9};
        lac_solver *solver = NULL;
        int64_t done = 0;
        OK(lac_dense_create(test_context, a.rows, 1, LAC_F64, &x));
        OK(lac_solver_create(matrix, &options, &solver));
        OK(lac_solver_iterate(solver, b, x, 51, &done));
        ck_assert_int_eq(done, 51);
        double gap =
            distance(LAC_F64, dense_values(x), solve_sample(a, F64, values, options).x, a.rows);
        EXPECT(gap < 1e-9, "%s differs by %g", methods[m].name, gap);
        lac_solver_free(solver);
        lac_dense_free(x);
    }
    lac_dense_free(b);
    lac_matrix_free(matrix);
}
