#include "support/command.h"

#include <ftw.h>
#include <libgen.h>
#include <limits.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

static char folder[PATH_MAX], owner[128];
static json_t *parsed; /* keeps the test's JSON */

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *walk)
{
    (void)status, (void)kind, (void)walk;
    return remove(path);
}

__attribute__((destructor)) static void clear_folder(void)
{
    if (folder[0])
        nftw(folder, remove_entry, 8, FTW_DEPTH | FTW_PHYS);
    json_decref(parsed);
}

const char *test_command_path(const char *name)
{
    if (strcmp(owner, tcase_name()) != 0) {
        clear_folder();
        parsed = json_array();
        snprintf(owner, sizeof owner, "%s", tcase_name());
        snprintf(folder, sizeof folder, "%s/lacuna-XXXXXX", P_tmpdir);
        EXPECT(mkdtemp(folder), "cannot make %s", folder);
    }
    size_t size = strlen(folder) + strlen(name) + 2;
    char *path = test_alloc((int64_t)size, 1);
    snprintf(path, size, "%s/%s", folder, name);
    return path;
}

void test_command_write(const char *name, const char *text)
{
    FILE *file = fopen(test_command_path(name), "w");
    EXPECT(file && fputs(text, file) >= 0 && fclose(file) == 0, "cannot write %s", name);
}

const char *test_command_read(const char *name)
{
    FILE *file = fopen(test_command_path(name), "r");
    if (!file)
        return NULL;
    fseek(file, 0, SEEK_END);
    long size = ftell(file);
    rewind(file);
    char *text = test_alloc(size + 1, 1);
    size_t got = fread(text, 1, (size_t)size, file);
    fclose(file);
    EXPECT(got == (size_t)size, "cannot read %s", name);
    return text;
}

test_outcome test_command(const char *arguments, ...)
{
    char words[4096], line[sizeof words + 128], program[PATH_MAX];
    va_list values;
    va_start(values, arguments);
    vsnprintf(words, sizeof words, arguments, values);
    va_end(values);
    EXPECT(realpath("/proc/self/exe", program), "cannot find the test program");
    setenv("TEST_BIN", dirname(program), 1);
    setenv("TEST_FOLDER", test_command_path("."), 1);
    snprintf(
        line, sizeof line,
        "cd \"$TEST_FOLDER\" && PATH=$TEST_BIN:$PATH && { lacuna %s; } >.out 2>.err </dev/null",
        words);
    int status = system(line);
    test_outcome outcome = {WIFEXITED(status) ? WEXITSTATUS(status) : -1, test_command_read(".out"),
                            test_command_read(".err"), NULL};
    outcome.json = json_loads(outcome.out, 0, NULL);
    json_array_append_new(parsed, outcome.json);
    return outcome;
}

test_outcome test_expect_exit(const char *file, int line, test_outcome outcome, int code,
                              const char *text)
{
    EXPECT(outcome.code == code && strstr(outcome.err, text),
           "%s:%d: expected exit %d with \"%s\", got %d: %.2000s", file, line, code, text,
           outcome.code, outcome.err);
    return outcome;
}

double test_json_number(const json_t *object, const char *key)
{
    EXPECT(json_is_number(json_object_get(object, key)), "the JSON has no number \"%s\"", key);
    return json_number_value(json_object_get(object, key));
}

const char *test_json_text(const json_t *object, const char *key)
{
    EXPECT(json_is_string(json_object_get(object, key)), "the JSON has no text \"%s\"", key);
    return json_string_value(json_object_get(object, key));
}
