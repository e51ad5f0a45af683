/* Writing Harwell-Boeing and Rutherford-Boeing. Every field starts with a blank, so that readers
 * which split at blanks work too. */
#include "io/print.h"

#include "io/writers.h"

#include <stdio.h>

enum { CARD_WIDTH = 80, DECIMALS = 16, REAL_WIDTH = LAC_LONGEST_REAL + 1 };

/* One array of the file. */
typedef struct card_deck {
    char *(*print)(const struct card_deck *deck, int64_t k, char *to);
    const void *array;
    const lac_csr *csr;
    int64_t count;
    int width;
} card_deck;

static int per_line(const card_deck *deck)
{
    return CARD_WIDTH / deck->width;
}

static int64_t lines_in(const card_deck *deck)
{
    return lac_ceil_div(deck->count, per_line(deck));
}

static char *print_index(const card_deck *deck, int64_t k, char *to)
{
    return lac_print_natural(to, (uint64_t)lac_get_index(deck->array, deck->csr->index, k) + 1);
}

static char *print_scientific(char *to, double value)
{
    char *end = lac_decimal_print_scientific(to, value, DECIMALS);
    char *letter = memchr(to, 'e', (size_t)(end - to));
    if (letter)
        *letter = 'E';
    return end;
}

static char *print_value(const card_deck *deck, int64_t k, char *to)
{
    return print_scientific(to, lac_get_value(deck->array, lac_real_type(deck->csr->type), k).re);
}

static char *print_rhs(const card_deck *deck, int64_t k, char *to)
{
    int parts = lac_parts(deck->csr->type);
    lac_value value = lac_dense_element(deck->array, k / parts);
    return print_scientific(to, k % parts ? value.im : value.re);
}

static char *print_cards(const void *items, int64_t first, int64_t last, char *to)
{
    const card_deck *deck = items;
    for (int64_t line = first, k = first * per_line(deck); line < last; line++) {
        for (int64_t end = lac_min(k + per_line(deck), deck->count); k < end; k++) {
            char number[LAC_PRINT_SLACK];
            size_t length = (size_t)(deck->print(deck, k, number) - number);
            memset(to, ' ', REAL_WIDTH);
            to += deck->width;
            memcpy(to - length, number, length);
        }
        *to++ = '\n';
    }
    return to;
}

static card_deck index_deck(const lac_csr *csr, const void *array, int64_t count, int64_t largest)
{
    return (card_deck){print_index, array, csr, count, snprintf(NULL, 0, " %" PRId64, largest)};
}

typedef struct {
    char text[32];
} format_text;

static format_text format_of(const card_deck *deck, bool present)
{
    format_text format = {""};
    if (present && deck->print == print_index)
        snprintf(format.text, sizeof format.text, "(%dI%d)", per_line(deck), deck->width);
    else if (present)
        snprintf(format.text, sizeof format.text, "(%dE%d.%d)", per_line(deck), deck->width,
                 DECIMALS);
    return format;
}

enum { POINTERS, INDICES, VALUES, RIGHT_HAND_SIDES, DECKS };

static lac_status write_header(lac_output *output, const lac_sparse_file *file,
                               const card_deck *decks)
{
    bool harwell = file->type == LAC_FILE_HARWELL_BOEING;
    int64_t total = 0, rows = file->csr.cols, cols = file->csr.rows;
    for (int deck = 0; deck < DECKS; deck++)
        total += lines_in(&decks[deck]);
    LAC_TRY(
        lac_output_print(output, "%-72s%-8s\n%14" PRId64, "Written by Lacuna", "LACUNA", total));
    for (int deck = 0; deck < (harwell ? DECKS : RIGHT_HAND_SIDES); deck++)
        LAC_TRY(lac_output_print(output, "%14" PRId64, lines_in(&decks[deck])));

    int lower = harwell ? 0 : 'a' - 'A';
    LAC_TRY(lac_output_print(output, "\n%c%c%c%25" PRId64 "%14" PRId64 "%14" PRId64 "%14d\n",
                             "RRCP"[file->field] + lower,
                             (rows == cols ? "USZH"[file->mirror] : 'R') + lower, 'A' + lower, rows,
                             cols, file->csr.entries, 0));
    bool has_rhs = decks[RIGHT_HAND_SIDES].count;
    LAC_TRY(lac_output_print(output, "%-16s%-16s%-20s%-20s\n",
                             format_of(&decks[POINTERS], true).text,
                             format_of(&decks[INDICES], true).text,
                             format_of(&decks[VALUES], file->field != LAC_PATTERN_FIELD).text,
                             format_of(&decks[RIGHT_HAND_SIDES], has_rhs).text));
    return has_rhs ? lac_output_print(output, "F%27" PRId64 "%14d\n", file->rhs->desc.cols, 0)
                   : LAC_OK;
}

lac_status lac_write_boeing(lac_output *output, const lac_sparse_file *file)
{
    const lac_csr *csr = &file->csr;
    int parts = lac_parts(csr->type);
    int64_t values = file->field == LAC_PATTERN_FIELD ? 0 : parts * csr->entries;
    int64_t rhs = file->rhs ? parts * lac_dense_count(file->rhs) : 0;
    const card_deck decks[DECKS] = {
        [POINTERS] = index_deck(csr, csr->offsets, csr->rows + 1, csr->entries + 1),
        [INDICES] = index_deck(csr, csr->columns, csr->entries, csr->cols),
        [VALUES] = {print_value, csr->values, csr, values, REAL_WIDTH},
        [RIGHT_HAND_SIDES] = {print_rhs, file->rhs, csr, rhs, REAL_WIDTH},
    };
    LAC_TRY(write_header(output, file, decks));
    for (int deck = 0; deck < DECKS; deck++)
        LAC_TRY(lac_output_items(file->context, output, print_cards, &decks[deck],
                                 lines_in(&decks[deck]), CARD_WIDTH + 1));
    return LAC_OK;
}
