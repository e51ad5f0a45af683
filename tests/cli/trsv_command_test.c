#include "support/command.h"

#include <string.h>

static void write_operands(void)
{
    test_command_write("a.mtx", "%%MatrixMarket matrix coordinate real general\n"
                                "2 2 4\n1 1 2\n1 2 3\n2 1 1\n2 2 4\n");
    test_command_write("b.mtx", "%%MatrixMarket matrix array real general\n2 1\n6\n8\n");
}

static void expect_solution(const char *flags, const char *values)
{
    const char *out = COMMAND_OK("trsv a.mtx b.mtx %s", flags).out;
    EXPECT(strstr(out, values), "%s gives %s", flags, out);
}

TEST(flags_choose_the_system)
{
    write_operands();
    expect_solution("--lower", "\n3\n1.25\n");
    expect_solution("--upper --unit-diagonal", "\n-18\n8\n");
    expect_solution("--lower --transpose", "\n2\n2\n");
    test_outcome outcome =
        COMMAND_OK("trsv a.mtx b.mtx --upper --method reference --json -o x.mtx");
    ck_assert_str_eq(test_json_text(outcome.json, "method"), "reference");
}

TEST(failures_have_their_exit_codes)
{
    write_operands();
    test_command_write("hole.mtx", "%%MatrixMarket matrix coordinate real general\n2 2 1\n1 1 2\n");
    test_command_write("one.mtx", "%%MatrixMarket matrix array real general\n1 1\n6\n");
    COMMAND_EXITS(1, "hole.mtx: the pivot of row 2", "trsv hole.mtx b.mtx --lower -o x.mtx");
    EXPECT(!test_command_read("x.mtx"), "a failure wrote its output");
    COMMAND_EXITS(2, "--lower or --upper", "trsv a.mtx b.mtx");
    COMMAND_EXITS(2, "one.mtx has 1 rows", "trsv a.mtx one.mtx --lower");
    COMMAND_EXITS(2, "square", "trsv b.mtx b.mtx --lower");
}
