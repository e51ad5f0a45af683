#include "io/boeing/fortran.h"

#include "io/scan.h"

enum { WIDEST_FIELD = 99, LONGEST_FORMAT = 63 };

/* A number of up to three digits, or `otherwise` if there is none. */
static int take_number(const char **text, int otherwise)
{
    int number = 0, digits = 0;
    for (; digits < 3 && lac_is_digit(**text); digits++)
        number = 10 * number + (*(*text)++ - '0');
    return digits ? number : otherwise;
}

/* Takes a number and a letter, as in 1P or 2X, and any comma after them. Else it gives 0. */
static int take_modifier(const char **text, char letter)
{
    const char *rest = *text;
    int sign = *rest == '-' && letter == 'p' ? -1 : 1;
    rest += sign < 0;
    int number = take_number(&rest, -1);
    if (number < 0 || *rest != letter)
        return 0;
    *text = rest + 1 + (rest[1] == ',');
    return sign * number;
}

/* `text` is in lower case, without blanks or the outer parentheses. */
static bool parse_format(const char *text, lac_fortran_format *format)
{
    int scale = take_modifier(&text, 'p'), per_line = take_number(&text, 1), skipped = 0;
    bool grouped = *text == '(';
    if (grouped) {
        text++;
        skipped = take_modifier(&text, 'x');
        scale += take_modifier(&text, 'p');
    }
    char letter = *text;
    if (!letter || !strchr("iedfg", *text++))
        return false;
    text += letter == 'e' && (*text == 's' || *text == 'n');
    int width = take_number(&text, 0), decimals = 0;
    if (*text == '.') {
        text++;
        decimals = take_number(&text, 0);
    }
    if (*text == 'e') {
        text++;
        take_number(&text, 0);
    }
    *format = (lac_fortran_format){per_line, skipped + width, {0, 0}};
    if (letter != 'i')
        format->implied = (lac_implied){decimals, scale};
    return strcmp(text, grouped ? ")" : "") == 0 && per_line >= 1 && per_line <= LAC_MOST_FIELDS &&
           width >= 1 && format->width <= WIDEST_FIELD;
}

lac_status lac_take_format(lac_text *line, const char *what, lac_fortran_format *format)
{
    char text[LONGEST_FORMAT + 1];
    int length = 0, depth = 0;
    lac_text rest = *line, whole = lac_take_word(&rest);
    if (!lac_length(whole))
        return lac_fail(LAC_ERROR_INPUT, "the format of the %s is missing", what);
    whole.last = whole.first;
    do {
        char c = *whole.last++;
        depth += (c == '(') - (c == ')');
        if (!lac_is_blank(c))
            text[length++] = (char)(c >= 'A' && c <= 'Z' ? c + ('a' - 'A') : c);
    } while (depth > 0 && whole.last < line->last && length < LONGEST_FORMAT);
    text[length - 1] = '\0';
    if (depth == 0 && length > 2 && parse_format(text + 1, format)) {
        line->first = whole.last;
        return LAC_OK;
    }
    return lac_fail(LAC_ERROR_INPUT,
                    "the format of the %s, %s, is not one such as (16I5) or (1P,4E20.12)", what,
                    lac_quote(length > 1 ? whole : (lac_text){whole.first, rest.first}).text);
}

/* Whether the line is exactly its numbers with blanks between them. Many programs write that,
 * whatever widths they declare. */
static bool split_at_blanks(lac_cards *cards, lac_text line)
{
    if (lac_split(line, cards->fields, cards->count) != cards->count)
        return false;
    for (int i = 0; i < cards->count; i++) {
        lac_text word = cards->fields[i];
        bool has_point = memchr(word.first, '.', (size_t)lac_length(word));
        if (lac_length(word) > (has_point ? WIDEST_FIELD : cards->format.width) ||
            (word.last[-1] | 0x21) == 'e')
            return false; /* two numbers that touch, or one with a blank in it: 1.0D 00 */
    }
    return true;
}

static lac_status split_by_width(lac_cards *cards, lac_text line)
{
    int width = cards->format.width;
    for (int i = 0; i < cards->count; i++, line.first += width) {
        /* Numbers are set to the right, so a field that is cut short has lost digits. */
        cards->fields[i] = (lac_text){line.first, line.first + lac_min(width, lac_length(line))};
        if (lac_length(line) < width || !lac_split(cards->fields[i], NULL, 0))
            return lac_fail(LAC_ERROR_INPUT,
                            "the format asks for %d numbers, %d columns each, but %s %d of them is "
                            "missing or cut short",
                            cards->count, width, cards->what, i + 1);
    }
    return LAC_OK;
}

static lac_status next_line(lac_cards *cards)
{
    lac_source *source = cards->source;
    lac_text line;
    do {
        LAC_TRY(lac_source_line(source, &line));
        if (!line.first)
            return lac_at_line(lac_fail(LAC_ERROR_INPUT,
                                        "the file ends before the last %s (%" PRId64
                                        " missing); it may be truncated",
                                        cards->what, cards->left),
                               source->line);
    } while (!lac_split(line, NULL, 0));
    cards->count = (int)lac_min(cards->left, cards->format.per_line);
    cards->left -= cards->count;
    cards->next = 0;
    /* A last line with no line end may have lost the end of a number. */
    bool cut = line.last == source->held.first && lac_length(line) % cards->format.width &&
               lac_length(line) < cards->count * cards->format.width;
    if (!cut && split_at_blanks(cards, line))
        return LAC_OK;
    return lac_at_line(split_by_width(cards, line), source->line);
}

/* Drops the blanks around a number, and one in place of its exponent's sign. Fortran would ignore
 * any other too, but that is the mark of a wrong width. `text` is left fit for the scanners. */
static lac_status next_field(lac_cards *cards, char *text, lac_text *word)
{
    if (cards->next == cards->count)
        LAC_TRY(next_line(cards));
    lac_text field = cards->fields[cards->next++];
    while (field.first < field.last && lac_is_blank(*field.first))
        field.first++;
    while (field.first < field.last && lac_is_blank(field.last[-1]))
        field.last--;
    char *end = text;
    for (const char *c = field.first; c < field.last; c++)
        if (*c != ' ' || (c[-1] | 0x21) != 'e')
            *end++ = *c;
    memset(end, 0, LAC_TEXT_PADDING);
    *word = (lac_text){text, end};
    return LAC_OK;
}

lac_status lac_next_count(lac_cards *cards, int64_t *count)
{
    char text[WIDEST_FIELD + LAC_TEXT_PADDING];
    lac_text word;
    LAC_TRY(next_field(cards, text, &word));
    uint64_t number = 0;
    if (lac_scan_digits(text, &number) != word.last || number > INT64_MAX)
        return lac_at_line(lac_parse_count(word, cards->what, count), cards->source->line);
    *count = (int64_t)number;
    return LAC_OK;
}

lac_status lac_next_real(lac_cards *cards, lac_value_type type, double *value)
{
    char text[WIDEST_FIELD + LAC_TEXT_PADDING];
    lac_text word;
    LAC_TRY(next_field(cards, text, &word));
    lac_implied implied = cards->format.implied;
    bool as_written = strchr(text, '.') && (!implied.scale || strpbrk(text, "eEdD"));
    if (as_written && lac_scan_real(text, lac_real_type(type) == LAC_F32, value) == word.last)
        return LAC_OK;
    return lac_at_line(lac_parse_real(word, type, implied, value), cards->source->line);
}
