#include "support/command.h"

#include <string.h>

/* The path 1 - 2 - 3, with each edge stored once and no diagonal. */
static void write_path(void)
{
    test_command_write("a.mtx", "%%MatrixMarket matrix coordinate pattern general\n"
                                "3 3 2\n1 2\n3 2\n");
}

TEST(color_writes_colours_and_their_order)
{
    write_path();
    ck_assert(strstr(COMMAND_OK("color a.mtx --order order.mtx").out, "3 1\n0\n1\n0\n"));
    ck_assert(strstr(test_command_read("order.mtx"), "3 1\n1\n3\n2\n"));
    json_t *report = COMMAND_OK("color a.mtx --distance 2 --method jones-plassmann --json").json;
    ck_assert(test_json_number(report, "colors") == 3);
    ck_assert_str_eq(test_json_text(report, "method"), "jones-plassmann");
}

TEST(color_refuses_what_it_cannot_do)
{
    write_path();
    test_command_write("wide.mtx", "%%MatrixMarket matrix coordinate pattern general\n1 2 0\n");
    COMMAND_EXITS(2, "wide.mtx: colouring needs a square", "color wide.mtx -o out.mtx");
    COMMAND_EXITS(2, "--distance", "color a.mtx --distance 3");
    COMMAND_EXITS(3, "greedy", "color a.mtx --device cpu --method cusparse");
    ck_assert(!test_command_read("out.mtx"));
}
