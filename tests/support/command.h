/* Runs the lacuna command, from beside the test program, in a folder that is new for each test. */
#ifndef LAC_TESTS_COMMAND_H
#define LAC_TESTS_COMMAND_H

#include "support/test.h"

#include <jansson.h>

/* Everything here lasts until the test ends. */
typedef struct {
    int code;
    const char *out, *err;
    json_t *json; /* standard output, if that is JSON; else NULL */
} test_outcome;

/* The arguments follow `lacuna` on a line for the shell, so they may redirect, and
 * pipe into another `lacuna`. They are formatted as by printf. */
__attribute__((format(printf, 1, 2))) test_outcome test_command(const char *arguments, ...);

/* The command exits with `code`, and its standard error contains `text`. */
#define COMMAND_EXITS(code, text, ...) \
    test_expect_exit(__FILE__, __LINE__, test_command(__VA_ARGS__), code, text)
#define COMMAND_OK(...) COMMAND_EXITS(0, "", __VA_ARGS__)
test_outcome test_expect_exit(const char *file, int line, test_outcome outcome, int code,
                              const char *text);

/* Files in the command's folder. test_command_read gives NULL for one that does not exist. */
void test_command_write(const char *name, const char *text);
const char *test_command_read(const char *name);
const char *test_command_path(const char *name);

/* A key that must be there. */
double test_json_number(const json_t *object, const char *key);
const char *test_json_text(const json_t *object, const char *key);

#endif
