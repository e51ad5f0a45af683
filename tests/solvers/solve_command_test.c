/* lacuna solve */
#include "support/command.h"

#include <string.h>

#define ARRAY "%%MatrixMarket matrix array real general\n"

static void write_system(void)
{
    test_command_write("a.mtx", "%%MatrixMarket matrix coordinate real general\n"
                                "2 2 3\n1 1 2\n2 1 4\n2 2 8\n");
    test_command_write("b.mtx", ARRAY "2 1\n6 \n44\n");
    test_command_write("exact.mtx", ARRAY "2 1\n3\n4\n");
}

TEST(writes_the_solution_and_reports_on_it)
{
    write_system();
    json_t *report =
        COMMAND_OK("solve a.mtx b.mtx -o x.mtx --json --solver gmres --precond ilu0").json;
    ck_assert(json_is_true(json_object_get(report, "converged")));
    ck_assert_str_eq(test_json_text(report, "solver"), "gmres");
    ck_assert_str_eq(test_json_text(report, "precond"), "ilu0");
    ck_assert(test_json_number(report, "residual") < 1e-14);
    ck_assert(test_json_number(report, "iterations") == 1);
    report = COMMAND_OK("solve a.mtx b.mtx --x0 x.mtx --json").json;
    ck_assert(test_json_number(report, "iterations") == 0);
    ck_assert_ptr_nonnull(strstr(COMMAND_OK("solve a.mtx b.mtx --x0 exact.mtx").out, "3\n4\n"));
    COMMAND_EXITS(0, "A·ones", "solve a.mtx");
}

TEST(a_failure_leaves_the_output_alone_but_draws_the_plot)
{
    write_system();
    test_command_write("x.mtx", "precious");
    json_t *report =
        COMMAND_EXITS(1, "true residual",
                      "solve a.mtx b.mtx -o x.mtx --solver gmres --max-iter 1 --json --plot p.png")
            .json;
    ck_assert(json_is_false(json_object_get(report, "converged")));
    ck_assert_str_eq(test_command_read("x.mtx"), "precious");
    ck_assert_mem_eq(test_command_read("p.png"), "\x89PNG", 4);
}

TEST(bad_input_exits_with_2)
{
    write_system();
    test_command_write("long.mtx", ARRAY "3 1\n1\n2\n3\n");
    test_command_write("nan.mtx", ARRAY "2 1\n1\nnan\n");
    COMMAND_EXITS(2, "long.mtx has 3 rows", "solve a.mtx long.mtx");
    COMMAND_EXITS(2, "long.mtx", "solve a.mtx b.mtx --x0 long.mtx");
    COMMAND_EXITS(2, "row 2", "solve a.mtx nan.mtx");
    COMMAND_EXITS(2, "bicgstab", "solve a.mtx --solver guess");
    COMMAND_EXITS(2, "rtol", "solve a.mtx --rtol -1");
}
