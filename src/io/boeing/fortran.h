/* Numbers in the fixed-width fields of a Fortran format. */
#ifndef LAC_IO_BOEING_FORTRAN_H
#define LAC_IO_BOEING_FORTRAN_H

#include "io/source.h"

enum { LAC_MOST_FIELDS = 256 };

typedef struct {
    int per_line;
    int width; /* with any blanks that the format skips before the number */
    lac_implied implied;
} lac_fortran_format;

/* Removes the next format, such as (16I5), (1P,5D16.9) or (4(1X,ES19.12E3)), from `line`. */
lac_status lac_take_format(lac_text *line, const char *what, lac_fortran_format *format);

/* An array that starts on a line of its own. Set the first four members. */
typedef struct {
    lac_source *source;
    lac_fortran_format format;
    const char *what; /* "row index" */
    int64_t left;
    int count, next; /* fields of the current line */
    lac_text fields[LAC_MOST_FIELDS];
} lac_cards;

/* Their messages name the line. */
lac_status lac_next_count(lac_cards *cards, int64_t *count);
lac_status lac_next_real(lac_cards *cards, lac_value_type type, double *value);

#endif
