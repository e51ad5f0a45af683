/* lacuna devices, --profile and LACUNA_TRACE. */
#include "support/command.h"

#include <stdlib.h>
#include <string.h>

/* The element of a list whose `key` is `text`, or NULL. */
static json_t *find(const json_t *list, const char *key, const char *text)
{
    for (size_t i = 0; i < json_array_size(list); i++)
        if (strcmp(test_json_text(json_array_get(list, i), key), text) == 0)
            return json_array_get(list, i);
    return NULL;
}

TEST(each_back_end_has_a_device_or_a_reason)
{
    const char *text = COMMAND_OK("devices").out;
    json_t *report = COMMAND_OK("devices --json").json;
    json_t *devices = json_object_get(report, "devices");
    ck_assert_double_gt(test_json_number(find(devices, "device", "cpu"), "memory_bytes"), 0);
    const char *backends[] = {"cuda", "opencl"}, *firsts[] = {"cuda:0", "opencl:0"};
    for (int i = 0; i < 2; i++) {
        json_t *reason = json_object_get(json_object_get(report, "missing"), backends[i]);
        ck_assert(!reason != !find(devices, "device", firsts[i]));
        ck_assert_ptr_nonnull(strstr(text, reason ? json_string_value(reason) : firsts[i]));
    }
}

DEVICE_TEST(a_profile_gives_time_and_bandwidth_per_operation)
{
    COMMAND_OK("generate poisson2d 20 -o a.mtx");
    test_outcome plain = COMMAND_OK("spmv a.mtx --profile --device %s", test_device);
    ck_assert(strstr(plain.err, "GB/s") && !strstr(plain.out, "GB/s"));
    json_t *report = COMMAND_OK("spmv a.mtx --profile --json --device %s", test_device).json;
    json_t *rows = json_object_get(report, "profile"),
           *row = find(rows, "name", "lac_spmv_execute");
    ck_assert_ptr_nonnull(row);
    ck_assert_str_eq(test_json_text(row, "device"), lac_context_device(test_context));
    ck_assert_double_ge(test_json_number(row, "bytes"), 8 * (1920 + 2 * 400));
    ck_assert_double_gt(test_json_number(row, "bytes_per_second"), 0);
    ck_assert_ptr_nonnull(find(rows, "name", "lac_matrix_read"));
}

TEST(the_environment_turns_the_log_on)
{
    setenv("LACUNA_TRACE", "1", true);
    const char *log = test_command("info absent.mtx").err;
    setenv("LACUNA_TRACE", "0", true);
    const char *quiet = test_command("info absent.mtx").err;
    unsetenv("LACUNA_TRACE");
    ck_assert(strstr(log, "lac_context_create") && strstr(log, "us: input or output failed"));
    ck_assert_ptr_null(strstr(quiet, "lac_context_create"));
}
