/* Harwell-Boeing and Rutherford-Boeing: four header lines (title; line counts; type and sizes;
 * formats), then one-based CSC. Harwell-Boeing may add a fifth line, and right-hand sides. */
#include "io/boeing/fortran.h"
#include "io/contents.h"

#include <string.h>

typedef struct {
    lac_reading *reading;
    lac_source *source;
    lac_fortran_format pointers, indices, values, rhs;
    bool has_rhs;
} boeing_file;

static bool is_type(lac_text word)
{
    return lac_length(word) == 3 && !memchr(word.first, 0, 3) &&
           strchr("rcipqRCIPQ", word.first[0]) && strchr("urshzURSHZ", word.first[1]) &&
           strchr("aeAE", word.first[2]);
}

bool lac_is_boeing(lac_text start)
{
    lac_take_line(&start);
    lac_take_line(&start);
    lac_text line = lac_take_line(&start);
    return is_type(lac_take_word(&line));
}

/* Reads `least` to `most` numbers; any that are absent stay as they are. */
static lac_status parse_counts(lac_text line, const char *what, int least, int most,
                               int64_t *counts)
{
    for (int i = 0; i < most; i++) {
        lac_text word = lac_take_word(&line);
        if (!lac_length(word))
            return i >= least ? LAC_OK : lac_fail(LAC_ERROR_INPUT, "a %s is missing", what);
        LAC_TRY(lac_parse_count(word, what, &counts[i]));
    }
    return LAC_OK;
}

static lac_status parse_line_counts(boeing_file *file, lac_text line, lac_contents *contents)
{
    int64_t counts[5] = {[4] = -1};
    LAC_TRY(parse_counts(line, "line count", 4, 5, counts));
    contents->type = counts[4] < 0 ? LAC_FILE_RUTHERFORD_BOEING : LAC_FILE_HARWELL_BOEING;
    file->has_rhs = counts[4] > 0;
    return LAC_OK;
}

/* An index takes a byte at least. */
static lac_status allocate(const boeing_file *file, lac_contents *contents)
{
    int64_t room = lac_source_remaining(file->source);
    if (!contents->dense && room >= 0 && contents->entries.cols > room)
        return lac_fail(LAC_ERROR_INPUT,
                        "the header announces %" PRId64 " columns, more than the file can hold",
                        contents->entries.cols);
    return lac_contents_allocate(file->reading, contents, room);
}

static lac_status parse_sizes(boeing_file *file, lac_text line, lac_contents *contents)
{
    const char *type = lac_take_word(&line).first;
    char field = (char)(type[0] | 0x20), symmetry = (char)(type[1] | 0x20);
    if ((type[2] | 0x20) == 'e')
        return lac_fail(LAC_ERROR_INPUT,
                        "type %.3s is elemental; only assembled matrices can be read", type);
    int64_t sizes[3] = {0};
    LAC_TRY(parse_counts(line, "size", 3, 3, sizes));
    contents->field = field == 'r'   ? LAC_REAL_FIELD
                      : field == 'c' ? LAC_COMPLEX_FIELD
                      : field == 'i' ? LAC_INTEGER_FIELD
                                     : LAC_PATTERN_FIELD;
    contents->entries = (lac_host_triplets){.rows = sizes[0],
                                            .cols = sizes[1],
                                            .count = sizes[2],
                                            .mirror = symmetry == 's'   ? LAC_MIRROR_SAME
                                                      : symmetry == 'z' ? LAC_MIRROR_NEGATED
                                                      : symmetry == 'h' ? LAC_MIRROR_CONJUGATED
                                                                        : LAC_MIRROR_NONE};
    return allocate(file, contents);
}

static lac_status parse_formats(boeing_file *file, lac_text line, lac_contents *contents)
{
    LAC_TRY(lac_take_format(&line, "column pointers", &file->pointers));
    LAC_TRY(lac_take_format(&line, "row indices", &file->indices));
    if (contents->field != LAC_PATTERN_FIELD)
        LAC_TRY(lac_take_format(&line, "values", &file->values));
    while (file->has_rhs && file->reading->options.rhs &&
           (!file->rhs.width || lac_split(line, NULL, 0)))
        LAC_TRY(lac_take_format(&line, "right-hand sides", &file->rhs));
    return LAC_OK;
}

/* F: full. M: stored as the matrix is. Any guesses and solutions follow them, and are not read. */
static lac_status parse_rhs_sizes(boeing_file *file, lac_text line, lac_contents *contents)
{
    lac_contents *rhs = &file->reading->rhs;
    file->has_rhs = false;
    if (!file->reading->options.rhs || contents == rhs)
        return LAC_OK;
    lac_text rest = line, type = lac_take_word(&rest);
    int storage = lac_length(type) ? *type.first | 0x20 : 0;
    if (storage != 'f' && storage != 'm')
        return lac_fail(LAC_ERROR_INPUT, "the type of the right-hand sides is %s, not F or M",
                        lac_quote(type).text);
    for (line.first = type.first; lac_length(line) && (*line.first < '0' || *line.first > '9');)
        line.first++;
    int64_t sizes[2] = {0};
    LAC_TRY(parse_counts(line, "size", storage == 'm' ? 2 : 1, 2, sizes));
    if (!sizes[0])
        return LAC_OK;
    file->has_rhs = true;
    lac_contents_free(file->reading->context, rhs);
    *rhs = (lac_contents){contents->type,
                          contents->field == LAC_COMPLEX_FIELD ? LAC_COMPLEX_FIELD : LAC_REAL_FIELD,
                          storage == 'f',
                          {.rows = contents->entries.rows, .cols = sizes[0], .count = sizes[1]}};
    return allocate(file, rhs);
}

static lac_status header_line(boeing_file *file, lac_contents *contents,
                              lac_status (*parse)(boeing_file *, lac_text, lac_contents *))
{
    lac_text line;
    LAC_TRY(lac_source_line(file->source, &line));
    if (!line.first)
        return lac_at_line(lac_fail(LAC_ERROR_INPUT, "the file ends within its header"),
                           file->source->line);
    return parse ? lac_at_line(parse(file, line, contents), file->source->line) : LAC_OK;
}

/* Gives every entry its column. */
static lac_status read_pointers(const boeing_file *file, const lac_host_triplets *t)
{
    lac_cards cards = {file->source, file->pointers, "column pointer", .left = t->cols + 1};
    for (int64_t column = 0, k = 0; column <= t->cols; column++) {
        int64_t pointer = 0, least = column == t->cols ? t->count : k, most = column ? t->count : 0;
        LAC_TRY(lac_next_count(&cards, &pointer));
        if (pointer <= least || pointer > most + 1)
            return lac_at_line(lac_fail(LAC_ERROR_INPUT,
                                        "column pointer %" PRId64 " is %" PRId64
                                        ", but they must rise from 1 to %" PRId64,
                                        column + 1, pointer, t->count + 1),
                               file->source->line);
        for (; k < pointer - 1; k++)
            lac_put_index(t->column, t->index, k, column - 1);
    }
    return LAC_OK;
}

/* Leaves every value as a pattern's. */
static lac_status read_indices(const boeing_file *file, const lac_contents *contents)
{
    const lac_host_triplets *t = &contents->entries;
    lac_cards cards = {file->source, file->indices, "row index", .left = t->count};
    lac_value value = {contents->field == LAC_PATTERN_FIELD, 0};
    for (int64_t k = 0; k < t->count; k++) {
        int64_t row = 0, column = lac_get_index(t->column, t->index, k) + 1;
        LAC_TRY(lac_next_count(&cards, &row));
        LAC_TRY(lac_at_line(lac_contents_put(contents, k, row, column, value), file->source->line));
    }
    return LAC_OK;
}

static lac_status read_values(const boeing_file *file, lac_fortran_format format,
                              const lac_contents *contents)
{
    const lac_host_triplets *t = &contents->entries;
    bool pairs = contents->field == LAC_COMPLEX_FIELD;
    lac_cards cards = {file->source, format, "value", .left = pairs ? 2 * t->count : t->count};
    for (int64_t k = 0; k < t->count; k++) {
        lac_value value = {0, 0};
        LAC_TRY(lac_next_real(&cards, t->type, &value.re));
        if (pairs)
            LAC_TRY(lac_next_real(&cards, t->type, &value.im));
        int64_t row = contents->dense ? 0 : lac_get_index(t->row, t->index, k) + 1;
        int64_t column = contents->dense ? 0 : lac_get_index(t->column, t->index, k) + 1;
        LAC_TRY(lac_at_line(lac_contents_put(contents, k, row, column, value), file->source->line));
    }
    return LAC_OK;
}

static lac_status read_arrays(const boeing_file *file, lac_fortran_format values,
                              const lac_contents *contents)
{
    if (!contents->dense) {
        LAC_TRY(read_pointers(file, &contents->entries));
        LAC_TRY(read_indices(file, contents));
    }
    return contents->field == LAC_PATTERN_FIELD ? LAC_OK : read_values(file, values, contents);
}

lac_status lac_parse_boeing(lac_reading *reading, lac_source *source, lac_contents *contents)
{
    boeing_file file = {.reading = reading, .source = source};
    LAC_TRY(header_line(&file, contents, NULL));
    LAC_TRY(header_line(&file, contents, parse_line_counts));
    LAC_TRY(header_line(&file, contents, parse_sizes));
    LAC_TRY(header_line(&file, contents, parse_formats));
    if (file.has_rhs)
        LAC_TRY(header_line(&file, contents, parse_rhs_sizes));
    LAC_TRY(read_arrays(&file, file.values, contents));
    return file.has_rhs ? read_arrays(&file, file.rhs, &reading->rhs) : LAC_OK;
}
