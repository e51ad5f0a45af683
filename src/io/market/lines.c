/* Lines to entries. A fast loop takes tidy lines, and leaves each of the rest, faults included, to
 * a parser that knows every spelling. */
#include "io/market/entries.h"
#include "io/scan.h"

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

/* Gives the index from 0. No digits at all count as 0, which is out of range. */
LAC_SCANNER const char *scan_index(const char *text, int64_t size, int64_t *index)
{
    uint64_t number = 0;
    text = lac_scan_digits(text, &number);
    *index = (int64_t)(number - 1);
    return number - 1 < (uint64_t)size ? text : NULL;
}

/* The start of the next word, if a gap parts it from the one that ends at `text`. */
LAC_SCANNER const char *next_word(const char *text)
{
    return text && is_gap(*text) ? skip_gap(text + 1) : NULL;
}

/* Stores entry k and returns the next line, or declines. */
LAC_SCANNER const char *scan_line(const char *text, const lac_host_triplets *t, int64_t k,
                                  int indices, int numbers)
{
    int64_t row = 0, column = 0;
    lac_value value = {1, 0};
    text = skip_gap(text);
    if (indices > 0)
        text = scan_index(text, t->rows, &row);
    if (indices > 1 && (text = next_word(text)))
        text = scan_index(text, t->cols, &column);
    if (numbers > 0 && (!indices || (text = next_word(text))))
        text = lac_scan_real(text, lac_is_single(t->type), &value.re);
    if (numbers > 1 && (text = next_word(text)))
        text = lac_scan_real(text, lac_is_single(t->type), &value.im);
    if (!text || (indices && t->mirror == LAC_MIRROR_NEGATED && row == column))
        return NULL;
    if (*text != '\n') {
        text = skip_gap(text);
        if (!lac_is_line_end(*text))
            return NULL;
        text += text[0] == '\r' && text[1] == '\n';
    }
    if (indices) {
        lac_put_index(t->row, t->index, k, row);
        lac_put_index(t->column, t->index, k, column);
    }
    lac_put_value(t->values, t->type, k, value);
    return text + 1;
}

/* Returns the first line that it declines. */
LAC_SCANNER const char *scan_lines_as(lac_text text, int64_t most, lac_batch *batch, int indices,
                                      int numbers, lac_value_type type, lac_index_type index)
{
    lac_host_triplets t = batch->contents.entries;
    t.type = type;
    t.index = index;
    int64_t k = t.count;
    for (const char *next; text.first < text.last && k < most; text.first = next, k++)
        if (!(next = scan_line(text.first, &t, k, indices, numbers)))
            break;
    batch->lines += k - t.count;
    batch->contents.entries.count = k;
    return text.first;
}

static const char *scan_lines(lac_text text, int64_t most, lac_batch *batch)
{
    const lac_host_triplets *t = &batch->contents.entries;
    int numbers = lac_numbers_in(batch->contents.field);
    if (numbers > lac_parts(t->type))
        return text.first;
    /* The commonest kind of file gets a loop of its own. */
    if (batch->indices == 2 && numbers == 1 && t->type == LAC_F64 && t->index == LAC_I32)
        return scan_lines_as(text, most, batch, 2, 1, LAC_F64, LAC_I32);
    return scan_lines_as(text, most, batch, batch->indices, numbers, t->type, t->index);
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
    batch->lines = batch->contents.entries.count = 0;
    while ((text.first = scan_lines(text, most, batch)) < text.last) {
        LAC_TRY(parse_line(lac_take_line(&text), most, batch));
        batch->lines++;
    }
    return LAC_OK;
}
