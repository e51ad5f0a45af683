#include "core/memory.h"
#include "core/replay.h"
#include "ops/runtime/fixtures.h"

typedef struct {
    lac_dense *x, *y;
    int calls;
    bool waits;
    lac_replay inner;
} counter;

static lac_status increment(lac_stream *stream, void *data)
{
    counter *c = data;
    c->calls++;
    LAC_TRY(lac_axpy(lac_real(1), c->x, c->y));
    return c->waits ? lac_wait(stream) : LAC_OK;
}

static lac_status increment_twice(lac_stream *stream, void *data)
{
    counter *c = data;
    LAC_TRY(lac_replay_run(stream, &c->inner, increment, c));
    return lac_replay_run(stream, &c->inner, increment, c);
}

/* Runs the work five times, and returns how often `increment` was called. */
static int calls_for(lac_work *work, bool waits, double expected)
{
    lac_stream *stream = test_context->stream;
    counter c = {filled(test_context, 9, 1), filled(test_context, 9, 0), .waits = waits};
    lac_replay replay = {0};
    for (int turn = 0; turn < 5; turn++)
        OK(lac_replay_run(stream, &replay, work, &c));
    lac_replay_free(stream, &replay);
    lac_replay_free(stream, &c.inner);
    EXPECT_ALL(c.y, expected);
    lac_dense_free(c.x);
    lac_dense_free(c.y);
    return c.calls;
}

DEVICE_TEST(work_is_captured_once_where_the_device_has_graphs)
{
    ck_assert_int_eq(calls_for(increment, false, 5), on("cuda") ? 1 : 5);
    ck_assert_int_eq(calls_for(increment_twice, false, 10), on("cuda") ? 2 : 10);
}

DEVICE_TEST(work_that_waits_is_called_directly)
{
    ck_assert_int_eq(calls_for(increment, true, 5), on("cuda") ? 6 : 5);
    ck_assert_int_ge(calls_for(increment_twice, true, 10), 10);
}
