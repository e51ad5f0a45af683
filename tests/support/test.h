/* Tests register themselves. The suite of FOLDER/NAME_test.c is NAME.
 *
 *     lacuna-tests [--device NAME] [--variants 2..8] [SUITE...]
 *
 * CK_RUN_CASE=TEST runs a single test. */
#ifndef LAC_TESTS_TEST_H
#define LAC_TESTS_TEST_H

#include "lacuna/lacuna.h"

#include <check.h>
#include <complex.h>

/* The device under test, and a fresh context on it and on the CPU for each test. */
extern const char *test_device;
extern lac_context *test_context, *test_host;

typedef struct {
    lac_value_type type;
    lac_index_type index;
} test_variant;

/* The type variants to loop over. Building OpenCL kernels is slow, so by default that device gets
 * two that differ in every respect. */
extern const test_variant test_variants[];
extern int test_variant_count;

void test_register(const char *file, const TTest *test, bool on_every_device);

#define REGISTERED_TEST(name, on_every_device)                     \
    static const TTest *name;                                      \
    __attribute__((constructor)) static void name##_register(void) \
    {                                                              \
        test_register(__FILE__, name, on_every_device);            \
    }                                                              \
    START_TEST(name)

/* TEST(name) { ... } runs once, on the CPU; DEVICE_TEST(name) { ... } runs on each device. */
#define TEST(name) REGISTERED_TEST(name, false)
#define DEVICE_TEST(name) REGISTERED_TEST(name, true)

/* Loops over "auto" and each method that the device has for an operation. */
#define FOR_EACH_METHOD(method, operation) \
    for (const char *method = "auto"; method; method = test_next_method(operation, method))
const char *test_next_method(const char *operation, const char *method);

/* Unlike ck_assert, these cost nothing when they pass, so they suit inner loops. */
#define EXPECT(condition, ...) ((condition) ? (void)0 : (void)ck_abort_msg(__VA_ARGS__))
#define OK(call) EXPECT((call) == LAC_OK, "%s: %s", #call, lac_last_error())

/* The call fails with `status`, and its message contains `text`. */
#define FAILS(call, status, text) test_failure(__FILE__, __LINE__, call, status, text)
void test_failure(const char *file, int line, lac_status got, lac_status status, const char *text);

/* Reports that the running test lacks something that it needs; the test then returns. */
void test_skip(const char *reason);

/* The path of a file in the shared test data (LACUNA_TEST_DATA), or NULL if it is not there. */
const char *test_data(const char *name);

/* Seeded afresh for each test: an integer in [0, limit), and a real number in [-1, 1). */
int64_t test_below(int64_t limit);
double test_uniform(void);

/* Zeroed host memory that is freed after the test. */
void *test_alloc(int64_t count, size_t size);

/* Runs `scenario` on a new context of the device again and again, making its first, second, ...
 * allocation fail, until it passes. Each failure must be LAC_ERROR_MEMORY and leak nothing. */
void test_allocation_failures(lac_status (*scenario)(lac_context *context));

#endif
