#include "support/sample.h"

#include <math.h>
#include <string.h>

static const struct {
    const char *kind;
    int64_t size;
} small[] = {
    {"poisson2d", 7},  {"poisson3d", 4}, {"poisson27", 4},        {"variable7", 4},
    {"variable27", 3}, {"block", 3},     {"mesh", 230},           {"rmat", 7},
    {"rmat-ones", 7},  {"diffusion", 5}, {"mesh-laplacian", 230}, {"elasticity", 3},
};
enum { KINDS = sizeof small / sizeof *small };

static lac_matrix *make(lac_context *context, const char *kind, int64_t size,
                        lac_generate_options options)
{
    lac_matrix *a = NULL;
    OK(lac_generate(context, kind, size, &options, &a));
    return a;
}

/* These three free their matrices. */

static lac_statistics facts_of(lac_matrix *a)
{
    lac_statistics facts;
    OK(lac_matrix_statistics(a, &facts));
    lac_matrix_free(a);
    return facts;
}

static double complex *elements_of(lac_matrix *a)
{
    lac_dense *dense = NULL;
    OK(lac_matrix_to_dense(a, LAC_ROW_MAJOR, &dense));
    double complex *elements = dense_values(dense);
    lac_dense_free(dense);
    lac_matrix_free(a);
    return elements;
}

static bool identical(lac_matrix *anywhere, lac_matrix *on_host)
{
    lac_matrix *copy = NULL;
    OK(lac_matrix_copy(test_host, anywhere, &copy));
    lac_matrix_desc a = lac_matrix_describe(copy), b = lac_matrix_describe(on_host);
    size_t index = lac_index_size(a.index), entries = (size_t)a.entries;
    bool same = a.rows == b.rows && a.entries == b.entries &&
                memcmp(a.offsets, b.offsets, (size_t)(a.rows + 1) * index) == 0 &&
                memcmp(a.columns, b.columns, entries * index) == 0 &&
                memcmp(a.values, b.values, entries * lac_value_size(a.type)) == 0;
    lac_matrix_free(copy);
    lac_matrix_free(anywhere);
    lac_matrix_free(on_host);
    return same;
}

/* Whether Gaussian elimination meets only positive pivots. */
static bool positive_definite(lac_matrix *matrix)
{
    int64_t n = lac_matrix_describe(matrix).rows;
    double complex *a = elements_of(matrix);
    for (int64_t k = 0; k < n; k++) {
        if (!(creal(a[k * n + k]) > 1e-9))
            return false;
        for (int64_t i = k + 1; i < n; i++) {
            double complex factor = a[i * n + k] / a[k * n + k];
            for (int64_t j = k + 1; factor != 0 && j < n; j++)
                a[i * n + j] -= factor * a[k * n + j];
        }
    }
    return true;
}

DEVICE_TEST(generated_bits_do_not_depend_on_the_device)
{
    for (int v = 0; v < test_variant_count; v++) {
        lac_generate_options options = {test_variants[v].type, test_variants[v].index, .seed = 5};
        for (int k = 0; k < KINDS; k++) {
            lac_matrix *a = make(test_context, small[k].kind, small[k].size, options);
            lac_matrix *b = make(test_host, small[k].kind, small[k].size, options);
            lac_matrix *tiled_a = NULL, *tiled_b = NULL;
            OK(lac_generate_tiled(a, 3, 1, &tiled_a));
            OK(lac_generate_tiled(b, 3, 1, &tiled_b));
            EXPECT(identical(a, b), "%s differs", small[k].kind);
            EXPECT(identical(tiled_a, tiled_b), "tiled %s differs", small[k].kind);
        }
    }
}

TEST(generated_bits_depend_on_the_seed_but_not_on_the_threads)
{
    lac_context *many = NULL;
    OK(lac_context_create_with("cpu", &(lac_context_options){.threads = 5}, &many));
    const lac_generate_options one = {.seed = 1}, two = {.seed = 2};
    ck_assert(identical(make(many, "mesh", 20000, one), make(test_host, "mesh", 20000, one)));
    ck_assert(identical(make(many, "rmat", 13, one), make(test_host, "rmat", 13, one)));
    ck_assert(!identical(make(many, "mesh", 100, one), make(test_host, "mesh", 100, two)));
    ck_assert(!identical(make(many, "block", 2, one), make(test_host, "block", 2, two)));
    lac_context_free(many);
}

TEST(every_kind_is_hermitian_and_all_but_one_are_definite)
{
    const lac_generate_options options = {.type = LAC_C128};
    for (int k = 0; k < KINDS; k++) {
        const char *kind = small[k].kind;
        ck_assert_str_eq(lac_generator_name(k), kind);
        EXPECT(facts_of(make(test_host, kind, small[k].size, options)).hermitian, "%s", kind);
        EXPECT(positive_definite(make(test_host, kind, small[k].size, options)) ==
                   (strcmp(kind, "rmat-ones") != 0),
               "%s", kind);
        ck_assert_int_ge(facts_of(make(test_host, kind, 1, options)).entries, 1);
    }
    ck_assert_ptr_null(lac_generator_name(KINDS));
}

TEST(stencils_have_their_known_entries)
{
    const lac_generate_options plain = {0}, blocks = {.block_size = 4, .unsymmetric = true};
    const double complex *a = elements_of(make(test_host, "poisson2d", 2, plain));
    const double expected[] = {4, -1, -1, 0, -1, 4, 0, -1, -1, 0, 4, -1, 0, -1, -1, 4};
    for (int i = 0; i < 16; i++)
        ck_assert(a[i] == expected[i]);
    ck_assert_int_eq(facts_of(make(test_host, "poisson3d", 10, plain)).entries, 7000 - 600);
    ck_assert_int_eq(facts_of(make(test_host, "variable27", 10, plain)).entries, 28 * 28 * 28);

    lac_statistics facts = facts_of(make(test_host, "block", 4, blocks));
    ck_assert_int_eq(facts.entries, 16 * 1000);
    ck_assert_int_eq(facts.dominant_rows, 4 * 64);
    ck_assert(!facts.symmetric);
    facts = facts_of(make(test_host, "diffusion", 16, plain));
    ck_assert(facts.smallest == 1 && facts.largest == 6e6);
}

TEST(ones_is_no_eigenvector_of_random_values)
{
    lac_matrix *a = make(test_host, "variable7", 5, (lac_generate_options){0});
    lac_dense *ones = NULL, *b = NULL, *x = NULL;
    lac_solve_report report;
    OK(lac_dense_create(test_host, 125, 1, LAC_F64, &ones));
    OK(lac_dense_copy(test_host, ones, &b));
    OK(lac_dense_fill(ones, lac_real(1)));
    OK(lac_spmv(LAC_PLAIN, lac_real(1), a, ones, lac_real(0), b));
    OK(lac_solve(a, b, &(lac_solve_options){.solver = "cg", .precond = "jacobi"}, &x, &report));
    ck_assert_int_gt(report.iterations, 10);
    lac_dense_free(ones);
    lac_dense_free(b);
    lac_dense_free(x);
    lac_matrix_free(a);
}

TEST(meshes_are_regular_and_rmat_graphs_skewed)
{
    lac_statistics mesh = facts_of(make(test_host, "mesh", 7000, (lac_generate_options){0}));
    ck_assert(mesh.entries > 7000 * 15 && mesh.entries < 7000 * 17);
    ck_assert(mesh.shortest_row >= 10 && mesh.longest_row < 32);
    lac_statistics graph = facts_of(make(test_host, "rmat-ones", 13, (lac_generate_options){0}));
    ck_assert(graph.all_ones && graph.longest_row > 1000 && graph.empty_rows > 1000);
}

/* Away from the clamped face, a translation or a rotation causes no force. */
TEST(elasticity_allows_rigid_motions)
{
    enum { SIDE = 3, N = 3 * SIDE * SIDE * SIDE };
    const double complex *a =
        elements_of(make(test_host, "elasticity", SIDE, (lac_generate_options){0}));
    for (int row = 0; row < N; row++) {
        double force = 0;
        for (int col = 0; col < N; col++) {
            int x = col / 3 % SIDE, y = col / 3 / SIDE % SIDE, z = col / 3 / SIDE / SIDE;
            const int motion[] = {1 - y + 3 * z, 2 + x - 5 * z, 3 - 3 * x + 5 * y};
            force += creal(a[row * N + col]) * motion[col % 3];
        }
        EXPECT(force == 0 || row / 3 % SIDE == 0, "row %d has a force of %g", row, force);
    }
}

TEST(tiles_lose_two_percent_and_stay_definite)
{
    lac_matrix *tile = make(test_host, "elasticity", 2, (lac_generate_options){0}), *tiled = NULL;
    OK(lac_generate_tiled(tile, 8, 0, &tiled));
    ck_assert(positive_definite(tiled));
    OK(lac_generate_tiled(tile, 500, 0, &tiled));
    lac_statistics facts = facts_of(tiled);
    ck_assert(facts.symmetric && facts.diagonal == 500 * 24 && facts.lower_bandwidth == 23);
    ck_assert_double_eq_tol((double)(facts.entries - facts.diagonal) / (500 * 24 * 23), 0.98,
                            0.003);
    FAILS(lac_generate_tiled(tile, 0, 0, &tiled), LAC_ERROR_ARGUMENT, "at least one");
    FAILS(lac_generate_tiled(tile, INT64_MAX, 0, &tiled), LAC_ERROR_MEMORY, "GB");
    lac_matrix_free(tile);
}

DEVICE_TEST(random_elements_do_not_depend_on_the_layout)
{
    lac_dense *by_row = NULL, *by_column = NULL;
    lac_dense_desc desc = {5, 3, LAC_F64, LAC_ROW_MAJOR, .leading = 4};
    OK(lac_dense_create_as(test_context, &desc, &by_row));
    OK(lac_dense_create(test_host, 5, 3, LAC_F64, &by_column));
    OK(lac_dense_randomize(by_row, 9));
    OK(lac_dense_randomize(by_column, 9));
    const double complex *a = dense_values(by_row), *b = dense_values(by_column);
    for (int i = 0; i < 15; i++)
        ck_assert(a[i] == b[i % 3 * 5 + i / 3] && a[i] != a[(i + 1) % 15] && cabs(a[i]) <= 1);
    lac_dense_free(by_row);
    lac_dense_free(by_column);
}

TEST(impossible_requests_are_refused)
{
    lac_matrix *a = NULL;
    const lac_generate_options narrow = {.index = LAC_I32}, unsymmetric = {.unsymmetric = true};
    FAILS(lac_generate(test_host, "cube", 3, NULL, &a), LAC_ERROR_ARGUMENT, "poisson2d, poisson3d");
    FAILS(lac_generate(test_host, "mesh", 0, NULL, &a), LAC_ERROR_ARGUMENT, "positive");
    FAILS(lac_generate(test_host, "rmat", 1000, NULL, &a), LAC_ERROR_ARGUMENT, "log2");
    FAILS(lac_generate(test_host, "poisson3d", 3, &unsymmetric, &a), LAC_ERROR_ARGUMENT, "always");
    FAILS(lac_generate(test_host, "poisson3d", 1000, &narrow, &a), LAC_ERROR_OVERFLOW, "64-bit");
    FAILS(lac_generate(test_host, "block", INT64_MAX, NULL, &a), LAC_ERROR_MEMORY, "GB");
    FAILS(lac_generate(NULL, "mesh", 3, NULL, &a), LAC_ERROR_ARGUMENT, "NULL");
    ck_assert_ptr_null(a);
}

static lac_status generate_and_tile(lac_context *context)
{
    lac_matrix *grid = NULL, *mesh = NULL, *tiled = NULL;
    lac_status status = lac_generate(context, "poisson2d", 3, NULL, &grid);
    if (!status)
        status = lac_generate(context, "mesh", 30, NULL, &mesh);
    if (!status)
        status = lac_generate_tiled(grid, 2, 0, &tiled);
    lac_matrix_free(grid);
    lac_matrix_free(mesh);
    lac_matrix_free(tiled);
    return status;
}

TEST(generators_survive_failed_allocations)
{
    test_allocation_failures(generate_and_tile);
}
