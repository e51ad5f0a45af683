#include "support/entries.h"

static const int32_t indices[] = {5, 1, 3};
static double values[] = {7, 8, 9};
static const lac_sparse_vector_desc one_based = {LAC_F64, LAC_I32, 5, 3, indices, values, 1};

static void expect_dense(const lac_sparse_vector *vector, const double expected[5])
{
    lac_dense *dense = NULL;
    OK(lac_sparse_vector_to_dense(vector, &dense));
    ck_assert(lac_dense_describe(dense).rows == 5 && lac_dense_describe(dense).cols == 1);
    double complex *got = dense_values(dense);
    for (int i = 0; i < 5; i++)
        EXPECT(got[i] == expected[i], "element %d", i);
    lac_dense_free(dense);
}

DEVICE_TEST(vectors_are_wrapped_rebound_and_converted)
{
    lac_sparse_vector *owned = NULL, *wrapped = NULL, *found = NULL, *host = NULL;
    OK(lac_sparse_vector_create(test_context, &one_based, &owned));
    lac_sparse_vector_desc d = lac_sparse_vector_describe(owned);
    OK(lac_sparse_vector_wrap(test_context, &d, &wrapped));
    OK(lac_sparse_vector_set_values(owned, (double[]){1, 2, 3}));
    expect_dense(wrapped, (double[]){2, 0, 3, 0, 1});

    lac_dense *dense = sample_dense(test_context, 5, 1, LAC_F64, (double complex[]){0, 4, 0, 6, 0});
    OK(lac_sparse_vector_from_dense(dense, LAC_INDEX_AUTO, &found));
    d = lac_sparse_vector_describe(found);
    FAILS(lac_sparse_vector_rebind(owned, &d), LAC_ERROR_ARGUMENT, "owns");
    OK(lac_sparse_vector_rebind(wrapped, &d));
    OK(lac_sparse_vector_copy(test_host, wrapped, &host));
    expect_dense(host, (double[]){0, 4, 0, 6, 0});
    double got[2];
    OK(lac_sparse_vector_get_values(wrapped, got));
    ck_assert(got[0] == 4 && got[1] == 6);
    lac_dense_free(dense);
    lac_sparse_vector_free(owned);
    lac_sparse_vector_free(wrapped);
    lac_sparse_vector_free(found);
    lac_sparse_vector_free(host);
}

DEVICE_TEST(bad_indices_are_refused)
{
    lac_sparse_vector *vector = NULL;
    lac_sparse_vector_desc d = one_based;
    d.base = 0;
    FAILS(lac_sparse_vector_create(test_context, &d, &vector), LAC_ERROR_INPUT, "[0] is 5");
    d.indices = (int32_t[]){2, 4, 2};
    FAILS(lac_sparse_vector_create(test_context, &d, &vector), LAC_ERROR_INPUT, "repeat");
    d.indices = NULL;
    FAILS(lac_sparse_vector_create(test_context, &d, &vector), LAC_ERROR_ARGUMENT,
          "indices is NULL");
}

static lac_status there_and_back(lac_context *context)
{
    lac_sparse_vector *vector = NULL, *back = NULL;
    lac_dense *dense = NULL;
    lac_status status = lac_sparse_vector_create(context, &one_based, &vector);
    status = status ? status : lac_sparse_vector_to_dense(vector, &dense);
    status = status ? status : lac_sparse_vector_from_dense(dense, LAC_I64, &back);
    lac_sparse_vector_free(vector);
    lac_sparse_vector_free(back);
    lac_dense_free(dense);
    return status;
}

DEVICE_TEST(each_allocation_may_fail)
{
    test_allocation_failures(there_and_back);
}
