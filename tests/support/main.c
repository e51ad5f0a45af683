#include "support/test.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { MOST_TESTS = 2048, SKIPPED = 77 };

const char *test_device = "cpu";
lac_context *test_context, *test_host;

const test_variant test_variants[] = {
    {LAC_F64, LAC_I32}, {LAC_C64, LAC_I64}, {LAC_F32, LAC_I32}, {LAC_C128, LAC_I32},
    {LAC_F64, LAC_I64}, {LAC_C64, LAC_I32}, {LAC_F32, LAC_I64}, {LAC_C128, LAC_I64},
};
int test_variant_count = 8;

static struct {
    char suite[48];
    const TTest *test;
    bool on_every_device;
} tests[MOST_TESTS];
static int test_count, skipped;
static unsigned short seed[3];
static void **blocks;
static size_t block_count;

void test_register(const char *file, const TTest *test, bool on_every_device)
{
    const char *name = strrchr(file, '/') + 1;
    snprintf(tests[test_count].suite, sizeof tests->suite, "%.*s",
             (int)(strlen(name) - strlen("_test.c")), name);
    tests[test_count].test = test;
    tests[test_count++].on_every_device = on_every_device;
}

void test_failure(const char *file, int line, lac_status got, lac_status status, const char *text)
{
    EXPECT(got == status && strstr(lac_last_error(), text),
           "%s:%d: expected \"%s\" with \"%s\", got \"%s\": %s", file, line,
           lac_status_name(status), text, lac_status_name(got), lac_last_error());
}

const char *test_next_method(const char *operation, const char *method)
{
    int next = 0;
    for (const char *seen = "auto"; strcmp(seen, method) != 0;)
        seen = lac_method_name(test_context, operation, next++);
    return lac_method_name(test_context, operation, next);
}

void test_skip(const char *reason)
{
    printf("skipped %s: %s\n", tcase_name(), reason);
    skipped++;
}

const char *test_data(const char *name)
{
    const char *root = getenv("LACUNA_TEST_DATA");
    char *path = test_alloc(4096, 1);
    snprintf(path, 4096, "%s/%s", root ? root : "../shared", name);
    return access(path, R_OK) == 0 ? path : NULL;
}

int64_t test_below(int64_t limit)
{
    return (int64_t)(erand48(seed) * (double)limit);
}

double test_uniform(void)
{
    return 2 * erand48(seed) - 1;
}

void *test_alloc(int64_t count, size_t size)
{
    if ((block_count & (block_count - 1)) == 0)
        blocks = reallocarray(blocks, 2 * block_count + 1, sizeof *blocks);
    return blocks[block_count++] = calloc((size_t)count + 1, size);
}

static void set_up(void)
{
    memcpy(seed, (unsigned short[]){1, 2, 3}, sizeof seed);
    OK(lac_context_create(test_device, &test_context));
    OK(lac_context_create("cpu", &test_host));
}

static void tear_down(void)
{
    OK(lac_context_wait(test_context));
    lac_context_free(test_context);
    lac_context_free(test_host);
    while (block_count > 0)
        free(blocks[--block_count]);
}

static bool selected(const char *suite, char **names, int count)
{
    for (int i = 0; i < count; i++)
        if (strcmp(names[i], suite) == 0)
            return true;
    return count == 0;
}

static int run(char **names, int count)
{
    SRunner *runner = srunner_create(NULL);
    Suite *suite = suite_create(test_device);
    srunner_add_suite(runner, suite);
    bool known = false;
    for (int i = 0; i < test_count; i++) {
        bool wanted = selected(tests[i].suite, names, count);
        known |= wanted;
        if (!wanted || !(tests[i].on_every_device || strcmp(test_device, "cpu") == 0))
            continue;
        TCase *single = tcase_create(tests[i].test->name);
        tcase_add_checked_fixture(single, set_up, tear_down);
        tcase_add_test(single, tests[i].test);
        suite_add_tcase(suite, single);
    }
    /* Neither GPU drivers nor OpenMP survive a fork. */
    srunner_set_fork_status(runner, CK_NOFORK);
    srunner_run_all(runner, CK_ENV);
    int failed = srunner_ntests_failed(runner), ran = srunner_ntests_run(runner);
    srunner_free(runner);
    return failed > 0 || !known ? EXIT_FAILURE : skipped == ran ? SKIPPED : EXIT_SUCCESS;
}

int main(int argc, char **argv)
{
    int variants = 0;
    int next = 1;
    for (; next < argc && argv[next][0] == '-'; next++) {
        if (strcmp(argv[next], "--device") == 0 && next + 1 < argc)
            test_device = argv[++next];
        else if (strcmp(argv[next], "--variants") == 0 && next + 1 < argc)
            variants = (int)strtol(argv[++next], NULL, 10);
        else
            return fputs("usage: lacuna-tests [--device NAME] [--variants 2..8] [SUITE...]\n",
                         stderr);
    }
    if (variants >= 2 && variants <= test_variant_count)
        test_variant_count = variants;
    else if (strncmp(test_device, "opencl", 6) == 0)
        test_variant_count = 2;

    lac_context *context = NULL;
    lac_status status = lac_context_create(test_device, &context);
    if (status) {
        printf("%s%s\n", status == LAC_ERROR_UNAVAILABLE ? "skipped: " : "", lac_last_error());
        return status == LAC_ERROR_UNAVAILABLE ? SKIPPED : EXIT_FAILURE;
    }
    int result = run(argv + next, argc - next);
    lac_context_free(context);
    return result;
}
