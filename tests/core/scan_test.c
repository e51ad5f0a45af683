#include "core/memory.h"
#include "core/scan.h"
#include "support/test.h"

DEVICE_TEST(scan_turns_counts_into_offsets)
{
    const int64_t lengths[] = {0, 1, 255, 2049, 70001, 2200000};
    lac_stream *stream = test_context->stream;
    for (size_t l = 0; l < LAC_COUNT(lengths); l++) {
        int64_t n = lengths[l], total = -1, sum = 0;
        int64_t *counts = test_alloc(n, 8), *offsets = test_alloc(n + 1, 8);
        for (int64_t i = 0; i < n; i++)
            counts[i] = test_below(1 << 20);
        void *array = NULL;
        OK(lac_alloc(stream, n + 1, 8, &array));
        OK(lac_upload(stream, array, counts, n, 8));
        OK(lac_scan(stream, LAC_I64, array, n, &total));
        OK(lac_download(stream, offsets, array, n + 1, 8));
        lac_free(stream, array);
        for (int64_t i = 0; i <= n; sum += counts[i++])
            EXPECT(offsets[i] == sum, "offset %ld of %ld", i, n);
        ck_assert_int_eq(total, sum);
    }
}

DEVICE_TEST(scan_refuses_a_total_past_the_index_type)
{
    lac_stream *stream = test_context->stream;
    void *array = NULL;
    int64_t total = 0;
    OK(lac_alloc(stream, 3, 4, &array));
    OK(lac_upload(stream, array, (int32_t[]){INT32_MAX, 1}, 2, 4));
    FAILS(lac_scan(stream, LAC_I32, array, 2, &total), LAC_ERROR_OVERFLOW, "2147483648 entries");
    lac_free(stream, array);
}
