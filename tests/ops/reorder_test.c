#include "core/util.h"
#include "support/sample.h"

#include <stdlib.h>

enum { SIDE = 14, N = SIDE * SIDE };

static int64_t few(int64_t row)
{
    return row % 3;
}

/* The position of each row in an ordering; NULL if its library is missing. */
static int64_t *places_in(const lac_matrix *a, lac_ordering ordering)
{
    lac_permutation *permutation = NULL, *inverse = NULL;
    lac_status status = lac_reorder(a, ordering, &permutation);
    if (status == LAC_ERROR_UNAVAILABLE && ordering >= LAC_ORDERING_AMD) {
        test_skip(lac_last_error());
        return NULL;
    }
    OK(status);
    int64_t size = lac_permutation_size(permutation), *places = test_alloc(size, sizeof *places);
    ck_assert_int_eq(size, lac_matrix_describe(a).rows);
    OK(lac_permutation_invert(permutation, &inverse));
    OK(lac_permutation_get(inverse, places));
    lac_permutation_free(permutation);
    lac_permutation_free(inverse);
    OK(lac_permutation_create(test_host, size, places, &permutation)); /* checks it */
    lac_permutation_free(permutation);
    return places;
}

/* The entries of the Cholesky factor below its diagonal, by elimination. */
static int64_t fill_of(sample a, const int64_t *places)
{
    bool(*joined)[N] = test_alloc(N, N);
    for (int64_t i = 0; i < N; i++)
        for (int64_t k = a.offsets[i]; k < a.offsets[i + 1]; k++)
            joined[places[i]][places[a.columns[k]]] = true;
    int64_t fill = 0;
    for (int64_t pivot = 0; pivot < N; pivot++) {
        for (int64_t i = pivot + 1; i < N; i++) {
            fill += joined[pivot][i];
            for (int64_t j = pivot + 1; joined[pivot][i] && j < N; j++)
                joined[i][j] |= joined[pivot][j];
        }
    }
    return fill;
}

DEVICE_TEST(orderings_narrow_the_band_or_cut_the_fill)
{
    sample grid = sample_stencil(SIDE, 1, true);
    int64_t order[N], natural[N], places[N];
    for (int64_t i = 0; i < N; i++) {
        natural[i] = i;
        order[i] = (i * 73 + 90) % N;
    }
    lac_permutation *shuffle = NULL;
    lac_matrix *a = sample_matrix(test_context, grid, test_variants[1]), *shuffled = NULL;
    OK(lac_permutation_create(test_context, N, order, &shuffle));
    OK(lac_matrix_permute(a, shuffle, shuffle, &shuffled));

    const int64_t *found = places_in(shuffled, LAC_ORDERING_RCM);
    for (int64_t i = 0; i < N; i++)
        places[order[i]] = found[i];
    for (int64_t i = 0; i < N; i++)
        for (int64_t k = grid.offsets[i]; k < grid.offsets[i + 1]; k++)
            EXPECT(labs(places[i] - places[grid.columns[k]]) <= SIDE + 1, "row %ld", i);
    for (lac_ordering kind = LAC_ORDERING_AMD; kind <= LAC_ORDERING_DISSECTION; kind++) {
        found = places_in(a, kind);
        ck_assert(!found || 10 * fill_of(grid, found) < 7 * fill_of(grid, natural));
    }
    lac_permutation_free(shuffle);
    lac_matrix_free(shuffled);
    lac_matrix_free(a);
}

DEVICE_TEST(orderings_take_empty_scattered_and_unsymmetric_graphs)
{
    const sample samples[] = {sample_random(0, 0, few), sample_of(3, 3, (double[9]){1}),
                              sample_random(200, 200, few)};
    for (size_t i = 0; i < LAC_COUNT(samples); i++) {
        lac_matrix *a = sample_matrix(test_context, samples[i], test_variants[0]);
        for (lac_ordering kind = LAC_ORDERING_RCM; kind <= LAC_ORDERING_DISSECTION; kind++)
            places_in(a, kind);
        lac_matrix_free(a);
    }
}

TEST(a_permutation_is_checked)
{
    lac_permutation *p = NULL;
    FAILS(lac_permutation_create(test_context, 3, (int64_t[]){0, 2, 2}, &p), LAC_ERROR_INPUT,
          "twice");
    FAILS(lac_permutation_create(test_context, 2, (int64_t[]){0, 2}, &p), LAC_ERROR_INPUT, "range");
    FAILS(lac_permutation_create(test_context, -1, NULL, &p), LAC_ERROR_ARGUMENT, "size");
    lac_matrix *a = sample_matrix(test_context, sample_random(2, 3, few), test_variants[0]);
    FAILS(lac_reorder(a, LAC_ORDERING_RCM, &p), LAC_ERROR_SHAPE, "square");
    lac_matrix_free(a);
}

static lac_status order_every_way(lac_context *context)
{
    lac_matrix *a = NULL;
    lac_status status = lac_generate(context, "poisson2d", 3, NULL, &a);
    for (lac_ordering kind = LAC_ORDERING_RCM; kind <= LAC_ORDERING_DISSECTION && !status; kind++) {
        lac_permutation *permutation = NULL;
        status = lac_reorder(a, kind, &permutation);
        status = status == LAC_ERROR_UNAVAILABLE ? LAC_OK : status;
        lac_permutation_free(permutation);
    }
    lac_matrix_free(a);
    return status;
}

TEST(reordering_survives_each_failed_allocation)
{
    test_allocation_failures(order_every_way);
}
