/* Between decimal and binary floating point: correctly rounded, and blind to the locale.
 * `single` rounds to, or prints as, a float. */
#ifndef LAC_IO_DECIMAL_H
#define LAC_IO_DECIMAL_H

#include "lacuna/types.h"

LAC_BEGIN_DECLS

/* digits × 10^exponent. Negative if that is too large, or one of the rare cases that need
 * lac_decimal_parse. */
double lac_decimal_round(uint64_t digits, int64_t exponent, bool single);

/* Whether all of [first, last) is a number as C prints it. One out of range gives 0 or infinity. */
bool lac_decimal_parse(const char *first, const char *last, bool single, double *value);

enum { LAC_LONGEST_REAL = 24 }; /* -2.2250738585072014e-308 */

/* The shortest text that reads back exactly. Returns its end. */
char *lac_decimal_print(char *to, double value, bool single);

/* As "%.*e". Returns the end. */
char *lac_decimal_print_scientific(char *to, double value, int decimals);

LAC_END_DECLS
#endif
