#include "support/sample.h"

DEVICE_TEST(values_survive_orders_gaps_batches_and_devices)
{
    double values[2][3][2] = {{{1, 2}, {3, 4}, {5, 6}}, {{7, 8}, {9, 10}, {11, 12}}}, back[2][2][3];
    lac_dense_desc by_rows = {
        3, 2, LAC_F64, LAC_ROW_MAJOR, .leading = 5, .batch = 2, .batch_stride = 17};
    lac_dense_desc by_columns = {3, 2, LAC_F64, .leading = 4, .batch = 2};
    lac_dense *first = NULL, *second = NULL, *third = NULL, *copy = NULL;
    OK(lac_dense_create_as(test_context, &by_rows, &first));
    OK(lac_dense_create_as(test_host, &by_columns, &second));
    OK(lac_dense_create_as(test_context, &by_columns, &third));
    OK(lac_dense_set(first, values));
    OK(lac_dense_assign(second, first));
    OK(lac_dense_assign(third, second));
    OK(lac_dense_copy(test_context, third, &copy));
    OK(lac_dense_get(copy, back));
    for (int i = 0; i < 12; i++)
        ck_assert(back[i / 6][i % 2][i % 6 / 2] == i + 1);
    ck_assert_int_eq(lac_dense_describe(copy).leading, 3);
    lac_dense_free(first);
    lac_dense_free(second);
    lac_dense_free(third);
    lac_dense_free(copy);
}

TEST(a_wrapped_object_leaves_its_gaps_alone_and_can_be_rebound)
{
    double array[] = {0, -1, 0}, other[] = {5, -1, 6};
    lac_dense *x = NULL;
    OK(lac_dense_wrap_as(test_host, &(lac_dense_desc){2, 1, LAC_F64, LAC_ROW_MAJOR, .leading = 2},
                         array, &x));
    OK(lac_dense_set(x, (double[]){1, 2}));
    ck_assert(array[0] == 1 && array[1] == -1 && array[2] == 2);
    OK(lac_dense_rebind(x, other));
    ck_assert(dense_values(x)[1] == 6);
    lac_dense_free(x);
}

DEVICE_TEST(bad_descriptions_are_refused)
{
    lac_dense *x = NULL;
    FAILS(lac_dense_create(test_context, -1, 1, LAC_F64, &x), LAC_ERROR_ARGUMENT, "negative");
    FAILS(lac_dense_create(test_context, 1, 1, LAC_VALUE_AUTO, &x), LAC_ERROR_ARGUMENT, "type");
    FAILS(lac_dense_create(test_context, INT64_MAX, 9, LAC_F64, &x), LAC_ERROR_MEMORY, "too large");
    FAILS(lac_dense_create(test_context, 1000000000000, 1, LAC_F64, &x), LAC_ERROR_MEMORY,
          "out of memory");
    FAILS(lac_dense_wrap(test_context, 2, 1, LAC_F64, NULL, &x), LAC_ERROR_ARGUMENT, "NULL");
    FAILS(lac_dense_create_as(test_context, &(lac_dense_desc){3, 2, LAC_F64, .leading = 2}, &x),
          LAC_ERROR_SHAPE, "leading");
    FAILS(lac_dense_create_as(test_context,
                              &(lac_dense_desc){3, 2, LAC_F64, .batch = 2, .batch_stride = 5}, &x),
          LAC_ERROR_SHAPE, "overlap");
    ck_assert_ptr_null(x);
}

DEVICE_TEST(an_object_outlives_the_handle_of_its_context)
{
    lac_context *context = NULL;
    OK(lac_context_create(test_device, &context));
    lac_dense *x = sample_dense(context, 1, 1, LAC_F64, (double complex[]){7});
    lac_context_free(context);
    ck_assert(dense_values(x)[0] == 7);
    lac_dense_free(x);
}

TEST(an_assignment_may_overlap_its_source)
{
    double array[] = {1, 2, 3, 4, 5, 6};
    lac_dense *by_rows = NULL, *by_columns = NULL;
    OK(lac_dense_wrap_as(test_host, &(lac_dense_desc){2, 3, LAC_F64, .order = LAC_ROW_MAJOR}, array,
                         &by_rows));
    OK(lac_dense_wrap(test_host, 2, 3, LAC_F64, array, &by_columns));
    OK(lac_dense_assign(by_columns, by_rows));
    for (int i = 0; i < 6; i++)
        ck_assert_int_eq((int)array[i % 3 * 2 + i / 3], i + 1);
    lac_dense_free(by_rows);
    lac_dense_free(by_columns);
}

TEST(a_call_that_is_refused_outright_clears_its_output)
{
    lac_dense *x = test_alloc(1, 1), *copy = x;
    lac_plan *plan = test_alloc(1, 1);
    FAILS(lac_dense_create(NULL, 1, 1, LAC_F64, &x), LAC_ERROR_ARGUMENT, "NULL");
    FAILS(lac_dense_copy(NULL, NULL, &copy), LAC_ERROR_ARGUMENT, "NULL");
    FAILS(lac_spmv_plan(LAC_PLAIN, NULL, NULL, &plan), LAC_ERROR_ARGUMENT, "NULL");
    ck_assert(!x && !copy && !plan);
}
