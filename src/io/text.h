/* Words and numbers in every spelling, with a message for what is not one. */
#ifndef LAC_IO_TEXT_H
#define LAC_IO_TEXT_H

#include "core/error.h"
#include "core/util.h"

typedef struct {
    const char *first, *last;
} lac_text;

static inline int64_t lac_length(lac_text text)
{
    return text.last - text.first;
}

static inline bool lac_is_line_end(char c)
{
    return c == '\n' || c == '\r';
}

/* Control-Z ends the files of some DOS programs. */
static inline bool lac_is_blank(char c)
{
    return c == ' ' || (c >= '\t' && c <= '\r') || c == '\x1a';
}

/* Removes the first line from `text`, with its LF, CR LF or CR, and returns it without. */
lac_text lac_take_line(lac_text *text);

/* Removes the first word from `text`. It is empty if there is none. */
lac_text lac_take_word(lac_text *text);

/* Splits a line into at most `most` words, up to a comment (% or #). Returns how many there are,
 * or most + 1 for more. */
int lac_split(lac_text line, lac_text *words, int most);

/* ASCII case is ignored. */
bool lac_word_is(lac_text word, const char *lower_case);

/* For messages: lac_quote(word).text is shortened, in quotes, with odd bytes escaped. */
typedef struct {
    char text[176];
} lac_quoted;
lac_quoted lac_quote(lac_text text);

/* How Fortran's format changes a field's meaning: one without a point has `decimals` digits after
 * it, and one without an exponent is divided by 10^scale. */
typedef struct {
    int decimals, scale;
} lac_implied;

/* Also takes a leading +, exponents such as D+00, Q0, and +100 with no letter, Inf and NaN. A value
 * too large for `type` is LAC_ERROR_OVERFLOW. */
lac_status lac_parse_real(lac_text word, lac_value_type type, lac_implied implied, double *value);

/* A whole number that is not negative, also as 3.0 or 3.000e+00. `what` names it in a message. */
lac_status lac_parse_count(lac_text word, const char *what, int64_t *count);

/* Puts "line N: " before the latest message, and returns `status`. */
lac_status lac_at_line(lac_status status, int64_t line);

#endif
