#include "support/command.h"

#include <string.h>

#define BANNER "%%MatrixMarket matrix coordinate "

static void expect_product(const char *line, const char *entries)
{
    const char *out = COMMAND_OK("spgemm %s", line).out;
    EXPECT(strstr(out, entries), "%s gives %s", line, out);
}

TEST(flags_choose_the_factors)
{
    test_command_write("row.mtx", BANNER "real general\n1 2 2\n1 2 -1\n1 1 1\n");
    test_command_write("column.mtx", BANNER "complex general\n2 1 2\n1 1 3 1\n2 1 3 1\n");
    expect_product("row.mtx column.mtx", "\n1 1 1\n1 1 0 0\n");
    expect_product("row.mtx row.mtx --transpose-b", "\n1 1 1\n1 1 2\n");
    expect_product("row.mtx row.mtx --transpose-a", "\n1 1 1\n1 2 -1\n2 1 -1\n2 2 1\n");
    test_outcome outcome = COMMAND_OK("spgemm column.mtx row.mtx --method reference --json");
    ck_assert_str_eq(test_json_text(outcome.json, "method"), "reference");
    ck_assert_double_eq(test_json_number(outcome.json, "entries"), 4);
}

TEST(shapes_that_do_not_fit_are_bad_usage)
{
    test_command_write("row.mtx", BANNER "real general\n1 2 1\n1 1 1\n");
    COMMAND_EXITS(2, "--transpose-b would fit", "spgemm row.mtx row.mtx -o c.mtx");
    EXPECT(!test_command_read("c.mtx"), "a failure wrote its output");
}
