/* Numbers as text. Each printer returns the end, and may scribble on a few bytes after it. */
#ifndef LAC_IO_PRINT_H
#define LAC_IO_PRINT_H

#include "io/decimal.h"

#include <endian.h>
#include <math.h>
#include <string.h>

enum { LAC_LONGEST_INTEGER = 20 };

/* The digits of a number below 10^8, one to a byte and the first in the lowest: it is halved three
 * times, dividing by multiplication in every lane at once. */
static inline uint64_t lac_spread_digits(uint32_t number)
{
    uint64_t fours = number / 10000 | (uint64_t)(number % 10000) << 32;
    uint64_t hundreds = (fours * 10486 >> 20) & 0x0000007f0000007f;
    uint64_t twos = hundreds | (fours - 100 * hundreds) << 16;
    uint64_t tens = (twos * 103 >> 10) & 0x000f000f000f000f;
    return tens | (twos - 10 * tens) << 8;
}

static inline char *lac_store_digits(char *to, uint64_t digits, int count)
{
    digits = htole64(digits | 0x3030303030303030);
    memcpy(to, &digits, sizeof digits);
    return to + count;
}

static inline char *lac_print_natural(char *to, uint64_t number)
{
    const uint32_t group = 100000000;
    uint32_t later[2];
    int groups = 0;
    for (; number >= group; number /= group)
        later[groups++] = (uint32_t)(number % group);
    uint64_t digits = lac_spread_digits((uint32_t)number);
    int zeros = __builtin_ctzll(digits | UINT64_C(1) << 56) / 8;
    to = lac_store_digits(to, digits >> 8 * zeros, 8 - zeros);
    while (groups)
        to = lac_store_digits(to, lac_spread_digits(later[--groups]), 8);
    return to;
}

/* Whether lac_print_real gives a plain integer. */
static inline bool lac_is_whole(double value)
{
    return fabs(value) <= 0x1p53 && value == (double)(int64_t)value;
}

/* The text reads back exactly, as a float if `single`. */
static inline char *lac_print_real(char *to, double value, bool single)
{
    if (!lac_is_whole(value))
        return lac_decimal_print(to, value, single);
    *to = '-';
    return lac_print_natural(to + (signbit(value) != 0), (uint64_t)(int64_t)fabs(value));
}

#endif
