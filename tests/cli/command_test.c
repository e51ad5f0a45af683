/* The frame that every command shares, and the commands spmv, generate and validate. */
#include "support/command.h"

#include <string.h>

#define ARRAY "%%MatrixMarket matrix array real general\n"

/* A = [1 2 0; 0 0 3], and x = (1, 10, 100). */
static void write_operands(void)
{
    test_command_write("a.mtx", "%%MatrixMarket matrix coordinate real general\n"
                                "2 3 3\n1 1 1\n1 2 2\n2 3 3\n");
    test_command_write("x.mtx", ARRAY "3 1\n1\n10\n100\n");
}

static void expect_ending(const char *text, const char *ending)
{
    size_t length = strlen(text), tail = strlen(ending);
    EXPECT(length >= tail && strcmp(text + length - tail, ending) == 0, "\"%s\" lacks \"%s\"", text,
           ending);
}

TEST(help_and_version_go_to_standard_output)
{
    ck_assert(strstr(COMMAND_OK("--help").out, "generate KIND SIZE"));
    ck_assert(strstr(COMMAND_OK("spmv --help").out, "--adjoint"));
    ck_assert(strstr(COMMAND_OK("help spmv").out, "--adjoint"));
    ck_assert(strstr(COMMAND_OK("--version").out, lac_version()));
}

TEST(bad_usage_exits_2_and_names_the_cause)
{
    write_operands();
    const char *const cases[][2] = {
        {"", "no command"},
        {"frobnicate", "unknown command \"frobnicate\""},
        {"spmv", "too few operands"},
        {"spmv a.mtx x.mtx x.mtx", "too many operands"},
        {"spmv a.mtx --fast", "unknown option --fast"},
        {"spmv a.mtx --seed 1", "spmv has no option --seed"},
        {"spmv a.mtx --json=yes", "--json takes no value"},
        {"spmv a.mtx --type", "--type needs a value"},
        {"spmv a.mtx --type f16", "f32|f64|c64|c128"},
        {"spmv a.mtx --threads 2x", "from 1 to 1024"},
        {"spmv a.mtx --format dia", "dia"},
        {"spmv a.mtx --device gpu", "unknown device"},
        {"spmv a.mtx --transpose --adjoint", "not both"},
        {"spmv absent.mtx", "absent.mtx"},
        {"spmv a.mtx x.mtx --transpose", "x.mtx has 3 rows, but a.mtx has 2 rows"},
        {"spmv a.mtx --json >/dev/full", "standard output"},
        {"generate cube 3", "poisson3d"},
        {"generate mesh many", "whole number"},
        {"generate tiled 3", "--tile"},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++)
        ck_assert_str_eq(COMMAND_EXITS(2, cases[i][1], "%s", cases[i][0]).out, "");
}

TEST(what_is_missing_exits_3)
{
    write_operands();
    COMMAND_EXITS(3, "cuda", "spmv a.mtx --device cuda:99");
    COMMAND_EXITS(3, "cusparse", "spmv a.mtx --device cpu --method cusparse");
    COMMAND_EXITS(3, "out of memory", "generate poisson3d 100000");
}

TEST(a_failure_leaves_the_output_as_it_was)
{
    write_operands();
    test_command_write("y.mtx", "before");
    test_command_write("bad.mtx", ARRAY "3 1\n1\nten\n100\n");
    COMMAND_EXITS(2, "bad.mtx", "spmv a.mtx bad.mtx -o y.mtx");
    ck_assert_str_eq(test_command_read("y.mtx"), "before");
    COMMAND_EXITS(3, "", "spmv a.mtx x.mtx --device cuda:99 -o new.mtx");
    ck_assert_ptr_null(test_command_read("new.mtx"));
}

TEST(spmv_multiplies_in_every_format)
{
    write_operands();
    expect_ending(COMMAND_OK("spmv a.mtx").out, "2 1\n3\n3\n");
    expect_ending(COMMAND_OK("--transpose --type=f32 spmv --index 64 -- a.mtx").out, "1\n2\n3\n");
    for (int format = 0; format < LAC_FORMATS; format++)
        expect_ending(COMMAND_OK("spmv - x.mtx --format %s <a.mtx", lac_format_name(format)).out,
                      "21\n300\n");
}

TEST(one_complex_operand_makes_the_job_complex)
{
    write_operands();
    test_command_write("z.mtx",
                       "%%MatrixMarket matrix array complex general\n3 1\n0 1\n1 0\n2 2\n");
    expect_ending(COMMAND_OK("spmv a.mtx z.mtx").out, "2 1\n6 6\n");
    expect_ending(COMMAND_OK("spmv z.mtx x.mtx --adjoint").out, "210 -201\n");
    COMMAND_EXITS(2, "z.mtx", "spmv a.mtx z.mtx --type f64");
}

TEST(the_report_says_what_ran)
{
    write_operands();
    const json_t *report = COMMAND_OK("--json spmv a.mtx x.mtx --method reference -o y.mtx").json;
    ck_assert_str_eq(test_json_text(report, "device"), "cpu");
    ck_assert_str_eq(test_json_text(report, "method"), "reference");
    ck_assert(test_json_number(report, "seconds") > 0);
    expect_ending(test_command_read("y.mtx"), "21\n300\n");
    expect_ending(COMMAND_EXITS(0, "\"seconds\"", "spmv a.mtx x.mtx --json -o -").out, "300\n");
}

TEST(generated_matrices_can_be_piped_and_tiled)
{
    expect_ending(COMMAND_OK("generate poisson2d 2 | lacuna spmv -").out, "4 1\n2\n2\n2\n2\n");
    const json_t *report = COMMAND_OK("generate block 2 --block-size 2 --json -o b.mtx").json;
    ck_assert(test_json_number(report, "entries") == 16 * 16);
    report = COMMAND_OK("generate tiled 1e1 --tile b.mtx --json").json;
    ck_assert(test_json_number(report, "rows") == 160);
}

TEST(validate_checks_every_format)
{
    COMMAND_OK("generate variable7 3 --unsymmetric -o a.mtx");
    test_outcome outcome = COMMAND_OK("validate a.mtx --device cpu --json");
    const json_t *checks = json_object_get(outcome.json, "checks");
    ck_assert(json_is_true(json_object_get(outcome.json, "passed")));
    ck_assert_str_eq(test_json_text(json_array_get(checks, 0), "format"), "csr");
    ck_assert_str_eq(test_json_text(json_array_get(checks, json_array_size(checks) - 1), "format"),
                     "hyb");
    for (size_t i = 0; i < json_array_size(checks); i++)
        ck_assert(test_json_number(json_array_get(checks, i), "error") <=
                  test_json_number(json_array_get(checks, i), "bound"));
    COMMAND_EXITS(3, "no such method", "validate a.mtx --device cpu --method cusparse");
}

TEST(validate_finds_the_formats_that_a_method_suits_or_says_why_none_does)
{
    write_operands();
    test_outcome outcome = COMMAND_OK("validate a.mtx --device cpu --method stored --json");
    const json_t *first = json_array_get(json_object_get(outcome.json, "checks"), 0);
    ck_assert_str_eq(test_json_text(first, "format"), "bsr");
    COMMAND_EXITS(3, "ELL", "validate a.mtx --device cpu --method stored --format coo");
    COMMAND_EXITS(2, "choose one of spmv", "validate a.mtx --device cpu --operation spvm");
}
