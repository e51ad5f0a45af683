/* Lines to entries. Each line goes to the fastest of three that takes it: SIMD for the commonest
 * layout, the scanners for any layout, and a parser that knows every spelling and every fault. */
#include "io/market/entries.h"
#include "io/market/tidy.h"

enum { MOST_WORDS = 4 };

LAC_SCANNER bool is_gap(char c)
{
    return c == ' ' || c == '\t';
}

LAC_SCANNER const char *skip_gap(const char *text)
{
    while (is_gap(*text))
        text++;
    return text;
}

/* The start of the next word, if a gap parts it from the one that ends at `text`. */
LAC_SCANNER const char *next_word(const char *text)
{
    return text && is_gap(*text) ? skip_gap(text + 1) : NULL;
}

/* The start of the next line, if nothing but blanks follows `text`. */
LAC_SCANNER const char *next_line(const char *text)
{
    if (!text || *text == '\n')
        return text ? text + 1 : NULL;
    text = skip_gap(text);
    return lac_is_line_end(*text) ? text + 1 + (text[0] == '\r' && text[1] == '\n') : NULL;
}

/* Stores entry k, which ends at `text`, and returns the next line; or declines. */
LAC_SCANNER const char *store(const char *text, const lac_host_triplets *t, int64_t k, int indices,
                              uint64_t row, uint64_t column, lac_value value)
{
    if (indices) {
        if (row - 1 >= (uint64_t)t->rows || column - 1 >= (uint64_t)t->cols ||
            (t->mirror == LAC_MIRROR_NEGATED && row == column))
            return NULL;
        lac_put_index(t->row, t->index, k, (int64_t)row - 1);
        lac_put_index(t->column, t->index, k, (int64_t)column - 1);
    }
    lac_put_value(t->values, t->type, k, value);
    return next_line(text);
}

LAC_SCANNER const char *scan_tidy_line(const char *text, const lac_host_triplets *t, int64_t k)
{
    lac_tidy_line line;
    lac_value value = {0, 0};
    if (!(text = lac_scan_tidy(text, &line)))
        return NULL;
    text = lac_finish_real(text, line.value, lac_is_single(t->type), &value.re);
    return store(text, t, k, 2, line.row, line.column, value);
}

/* An index with no digits at all counts as 0, which is out of range. */
LAC_SCANNER const char *scan_line(const char *text, const lac_host_triplets *t, int64_t k,
                                  int indices, int numbers)
{
    uint64_t row = 0, column = indices < 2;
    lac_value value = {1, 0};
    text = skip_gap(text);
    if (indices > 0)
        text = lac_scan_digits(text, &row);
    if (indices > 1 && (text = next_word(text)))
        text = lac_scan_digits(text, &column);
    if (numbers > 0 && (!indices || (text = next_word(text))))
        text = lac_scan_real(text, lac_is_single(t->type), &value.re);
    if (numbers > 1 && (text = next_word(text)))
        text = lac_scan_real(text, lac_is_single(t->type), &value.im);
    return store(text, t, k, indices, row, column, value);
}

/* Each loop returns the first line that it declines. */
LAC_SCANNER const char *scan_tidy_lines_as(lac_text text, int64_t most, lac_host_triplets *entries,
                                           lac_value_type type, lac_index_type index)
{
    lac_host_triplets t = *entries;
    t.type = type;
    t.index = index;
    for (const char *next; text.first < text.last && t.count < most; text.first = next, t.count++)
        if (!(next = scan_tidy_line(text.first, &t, t.count)))
            break;
    entries->count = t.count;
    return text.first;
}

__attribute__((noinline)) static const char *scan_tidy_lines(lac_text text, int64_t most,
                                                             lac_host_triplets *t)
{
    if (t->type == LAC_F64 && t->index == LAC_I32)
        return scan_tidy_lines_as(text, most, t, LAC_F64, LAC_I32);
    return scan_tidy_lines_as(text, most, t, t->type, t->index);
}

static const char *scan_lines(lac_text text, int64_t most, lac_batch *batch)
{
    lac_host_triplets *t = &batch->contents.entries;
    int indices = batch->indices, numbers = lac_numbers_in(batch->contents.field);
    if (numbers > lac_parts(t->type))
        return text.first;
    for (const char *next;; text.first = next, t->count++) {
        if (indices == 2 && numbers == 1 && lac_is_digit(*text.first))
            text.first = scan_tidy_lines(text, most, t);
        if (text.first == text.last || t->count == most ||
            !(next = scan_line(text.first, t, t->count, indices, numbers)))
            return text.first;
    }
}

static lac_status wrong_count(const lac_batch *batch, lac_text line, int count)
{
    static const char *const layouts[3][3] = {
        {"", "value", "real imaginary"},
        {"index", "index value", "index real imaginary"},
        {"row column", "row column value", "row column real imaginary"}};
    int numbers = lac_numbers_in(batch->contents.field);
    return lac_fail(LAC_ERROR_INPUT, "too %s numbers in %s: a line of this %s file is \"%s\"",
                    count < batch->indices + numbers ? "few" : "many", lac_quote(line).text,
                    lac_field_names[batch->contents.field], layouts[batch->indices][numbers]);
}

static lac_status parse_line(lac_text line, int64_t most, lac_batch *batch)
{
    lac_host_triplets *t = &batch->contents.entries;
    lac_text words[MOST_WORDS];
    int count = lac_split(line, words, MOST_WORDS), indices = batch->indices;
    if (count == 0)
        return LAC_OK;
    if (t->count == most)
        return lac_fail(LAC_ERROR_INPUT, "%s follows the last entry that the header announces",
                        lac_quote(line).text);
    if (count != indices + lac_numbers_in(batch->contents.field))
        return wrong_count(batch, line, count);

    int64_t place[2] = {1, 1};
    double parts[2] = {1, 0};
    for (int i = 0; i < count; i++)
        LAC_TRY(i < indices
                    ? lac_parse_count(words[i], i ? "column" : "row", &place[i])
                    : lac_parse_real(words[i], t->type, (lac_implied){0}, &parts[i - indices]));
    LAC_TRY(lac_contents_put(&batch->contents, t->count, place[0], place[1],
                             (lac_value){parts[0], parts[1]}));
    t->count++;
    return LAC_OK;
}

lac_status lac_parse_lines(lac_text text, int64_t most, lac_batch *batch)
{
    int64_t *count = &batch->contents.entries.count;
    batch->lines = *count = 0;
    for (;; batch->lines++) {
        int64_t before = *count;
        text.first = scan_lines(text, most, batch);
        batch->lines += *count - before;
        if (text.first == text.last)
            return LAC_OK;
        LAC_TRY(parse_line(lac_take_line(&text), most, batch));
    }
}
