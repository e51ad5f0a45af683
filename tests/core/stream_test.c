#include "ops/runtime/fixtures.h"

enum { N = 100000 };

DEVICE_TEST(work_keeps_its_order_across_a_change_of_stream)
{
    lac_stream *stream = NULL, *own = lac_context_stream(test_context);
    lac_dense *x = filled(test_context, N, 1), *y = filled(test_context, N, 0);
    OK(lac_stream_create(test_context, &stream));
    for (int turn = 0; turn < 40; turn++) {
        OK(lac_context_set_stream(test_context, turn % 2 ? NULL : stream));
        ck_assert_ptr_eq(lac_context_stream(test_context), turn % 2 ? own : stream);
        OK(lac_axpby(lac_real(1), x, lac_real(2), y));
    }
    EXPECT_ALL(y, 0x1p40 - 1);
    lac_stream_free(stream);
    lac_dense_free(x);
    lac_dense_free(y);
}

DEVICE_TEST(handles_outlive_their_stream_and_context)
{
    lac_context *context = NULL;
    lac_stream *stream = NULL;
    OK(lac_context_create(test_device, &context));
    for (int turn = 0; turn < 3; turn++) {
        OK(lac_stream_create(context, &stream));
        OK(lac_context_set_stream(context, stream));
        lac_stream_free(stream);
    }
    lac_dense *x = filled(context, N, 3);
    lac_context_free(context);
    OK(lac_dense_fill(x, lac_real(4)));
    EXPECT_ALL(x, 4);
    lac_dense_free(x);
}

DEVICE_TEST(a_bound_plan_runs_on_its_stream_with_operands_that_come_and_go)
{
    lac_matrix *a = scaled_identity(test_context, N, 2);
    lac_stream *stream = NULL;
    lac_plan *plan = NULL;
    OK(lac_stream_create(test_context, &stream));
    OK(lac_spmv_plan(LAC_PLAIN, a, NULL, &plan));
    OK(lac_plan_set_stream(plan, stream));
    lac_dense *y = filled(test_context, N, 0);
    for (int turn = 1; turn <= 20; turn++) { /* each x may get the memory of the last */
        lac_dense *x = filled(test_context, N, turn);
        OK(lac_spmv_execute(plan, lac_real(1), x, lac_real(1), y));
        lac_dense_free(x);
    }
    OK(lac_stream_wait(stream));
    EXPECT_ALL(y, 2 * 210);
    lac_stream_free(stream);
    lac_plan_free(plan);
    lac_matrix_free(a);
    lac_dense_free(y);
}

static void check_round_trip(lac_stream *stream, int64_t n, double *from, double *to)
{
    lac_dense *x = NULL;
    OK(lac_dense_create(test_context, n, 1, LAC_F64, &x));
    for (int64_t i = 0; i < n; i++)
        from[i] = (double)i;
    OK(lac_dense_set_async(stream, x, from));
    OK(lac_dense_get_async(stream, x, to));
    OK(lac_stream_wait(stream));
    EXPECT(memcmp(from, to, (size_t)n * 8) == 0, "%ld elements, not waited for", n);
    for (int64_t i = 0; i < n; i++)
        from[i] = -1.0 - (double)i;
    OK(lac_dense_set(x, from));
    OK(lac_dense_get(x, to));
    EXPECT(memcmp(from, to, (size_t)n * 8) == 0, "%ld elements, waited for", n);
    lac_dense_free(x);
}

DEVICE_TEST(transfers_of_any_size_arrive_whole)
{
    const int64_t sizes[] = {0, 1, 1 << 20, (3 << 20) + 5};
    lac_stream *stream = NULL;
    OK(lac_stream_create(test_context, &stream));
    for (int s = 0; s < 4; s++) {
        int64_t n = sizes[s];
        lac_pinned *pinned = NULL;
        OK(lac_pinned_create(test_context, (size_t)n * 16, &pinned));
        double *memory = lac_pinned_memory(pinned);
        check_round_trip(stream, n, memory, memory + n);
        check_round_trip(stream, n, test_alloc(n, 8), test_alloc(n, 8));
        lac_pinned_free(pinned);
    }
    lac_stream_free(stream);
}

DEVICE_TEST(streams_refuse_other_contexts_and_bad_transfers)
{
    lac_stream *foreign = NULL;
    lac_dense *x = filled(test_context, 4, 1), *gaps = NULL;
    lac_pinned *pinned = NULL;
    double host[8] = {0};
    OK(lac_stream_create(test_host, &foreign));
    FAILS(lac_context_set_stream(test_context, foreign), LAC_ERROR_ARGUMENT, "another context");
    FAILS(lac_dense_get_async(foreign, x, host), LAC_ERROR_ARGUMENT, "another context");
    FAILS(lac_dense_get_async(NULL, x, NULL), LAC_ERROR_ARGUMENT, "NULL");
    lac_dense_desc desc = {.rows = 1, .cols = 2, .type = LAC_F64, .leading = 2};
    OK(lac_dense_wrap_as(test_context, &desc, lac_dense_values(x), &gaps));
    FAILS(lac_dense_set_async(NULL, gaps, host), LAC_ERROR_ARGUMENT, "gaps");
    FAILS(lac_pinned_create(test_context, SIZE_MAX, &pinned), LAC_ERROR_MEMORY, "pin");
    lac_stream_free(foreign);
    lac_dense_free(gaps);
    lac_dense_free(x);
}
