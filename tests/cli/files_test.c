/* The commands info, convert and spy. */
#include "support/command.h"

#include <string.h>

#define BANNER "%%MatrixMarket matrix "

static const char symmetric[] =
    BANNER "coordinate integer symmetric\n4 4 3\n1 1 2\n2 1 -4\n4 4 0\n";

TEST(info_describes_the_whole_matrix)
{
    test_command_write("a.mtx", symmetric);
    const json_t *report = COMMAND_OK("info - --json <a.mtx").json;
    ck_assert(test_json_number(report, "rows") == 4 && test_json_number(report, "cols") == 4);
    ck_assert(test_json_number(report, "entries") == 4);
    ck_assert(test_json_number(report, "frobenius_norm") == 6);
    ck_assert(test_json_number(report, "lower_bandwidth") == 1);
    ck_assert(test_json_number(json_object_get(report, "bytes"), "csr") == 5 * 4 + 4 * 12);
    ck_assert_str_eq(test_json_text(report, "symmetry"), "symmetric");
    ck_assert(strstr(COMMAND_OK("info a.mtx").out, "integer symmetric, 3 stored"));
}

TEST(convert_keeps_the_kind_of_its_input)
{
    test_command_write("a.mtx", symmetric);
    COMMAND_OK("convert a.mtx -o a.mtx.gz");
    ck_assert_str_eq(COMMAND_OK("convert a.mtx.gz -o /dev/stdout").out, symmetric);
    COMMAND_OK("convert a.mtx -o a.mtx --general");
    ck_assert(strstr(test_command_read("a.mtx"), "general\n4 4 4\n"));
    ck_assert(strstr(COMMAND_OK("convert a.mtx --dense -o -").out, "array real general\n4 4\n2\n"));

    test_command_write("b.txt", "0.5\n0\n");
    ck_assert_str_eq(COMMAND_OK("convert b.txt -o -").out,
                     BANNER "array real general\n2 1\n0.5\n0\n");
    ck_assert_str_eq(COMMAND_OK("convert b.txt --sparse -o - | lacuna convert - -o -").out,
                     BANNER "coordinate real general\n2 1 1\n1 1 0.5\n");
}

TEST(a_refusal_leaves_the_output_alone)
{
    test_command_write("a.mtx", BANNER "coordinate real symmetric\n2 2 2\n1 2 1\n2 1 1\n");
    test_command_write("old.mtx", "old");
    COMMAND_EXITS(2, "a.mtx: a symmetric file holds one triangle", "convert a.mtx -o old.mtx");
    ck_assert_str_eq(test_command_read("old.mtx"), "old");
    COMMAND_EXITS(2, "-o", "convert a.mtx");
    COMMAND_EXITS(2, "cannot be written", "convert a.mtx --both-triangles stored -o a.csv");
    COMMAND_EXITS(2, "unknown device", "info a.mtx --device gpu");
    COMMAND_EXITS(2, "PNG", "spy a.mtx -o a.pdf");
    ck_assert(!test_command_read("a.csv") && !test_command_read("a.pdf"));
    test_command_write("a.mtx", BANNER "coordinate real general\n99999999999999 1 0\n");
    COMMAND_EXITS(3, "a.mtx: line 2: out of memory", "info a.mtx");
}

TEST(spy_marks_every_entry)
{
    test_command_write("a.mtx", symmetric);
    ck_assert_str_eq(COMMAND_OK("spy a.mtx --size 4").out, "┌──┐\n│⠋⢀│\n└──┘\n4 x 4, 4 entries\n");
    ck_assert(strstr(COMMAND_OK("spy a.mtx --size 2 --ascii").out, "+-+\n|.|\n+-+\n"));

    test_command_write("a.mtx", BANNER "coordinate pattern general\n1000 4000 1\n1000 4000\n");
    COMMAND_OK("spy a.mtx --size 100 -o a.png");
    ck_assert_mem_eq(test_command_read("a.png"),
                     "\x89PNG\r\n\x1a\n\0\0\0\rIHDR\0\0\0\x64\0\0\0\x19", 24);
    test_command_write("a.mtx", BANNER "coordinate real general\n0 0 0\n");
    COMMAND_OK("spy a.mtx -o a.png");
}
