/* Numbers in their usual spellings, eight digits at a time.
 *
 * A scanner returns the end of its number, or NULL to leave it to the parsers of text.h. The text
 * must end in a character that no number holds, with LAC_TEXT_PADDING readable bytes after it. */
#ifndef LAC_IO_SCAN_H
#define LAC_IO_SCAN_H

#include "io/decimal.h"

#include <endian.h>
#include <string.h>

#define LAC_SCANNER static inline __attribute__((always_inline))

enum { LAC_TEXT_PADDING = 64, LAC_WORD_DIGITS = 19 };

static const uint64_t lac_powers_of_ten[LAC_WORD_DIGITS + 1] = {1,
                                                                10,
                                                                100,
                                                                1000,
                                                                10000,
                                                                100000,
                                                                1000000,
                                                                10000000,
                                                                100000000,
                                                                1000000000,
                                                                10000000000,
                                                                100000000000,
                                                                1000000000000,
                                                                10000000000000,
                                                                100000000000000,
                                                                1000000000000000,
                                                                10000000000000000,
                                                                100000000000000000,
                                                                1000000000000000000,
                                                                10000000000000000000U};

LAC_SCANNER bool lac_is_digit(char c)
{
    return (unsigned char)(c - '0') < 10;
}

/* Eight characters less '0', the first in the lowest byte. */
LAC_SCANNER uint64_t lac_load_digits(const char *text)
{
    uint64_t word;
    memcpy(&word, text, sizeof word);
    return le64toh(word) ^ 0x3030303030303030;
}

/* The lowest bit set is the top bit of the first byte that is no digit. */
LAC_SCANNER uint64_t lac_non_digits(uint64_t word)
{
    return ((word + 0x7676767676767676) | word) & 0x8080808080808080;
}

/* The number that the first `count` < 8 digits spell, moved up to be the last of eight. */
LAC_SCANNER uint64_t lac_keep_digits(uint64_t word, int count)
{
    return word << (56 - 8 * count) << 8;
}

/* Joins neighbours three times: to numbers of two, four and eight digits. */
LAC_SCANNER uint64_t lac_join_digits(uint64_t word)
{
    word = (word * (1 + (10 << 8)) >> 8) & 0x00ff00ff00ff00ff;
    word = (word * (1 + (100 << 16)) >> 16) & 0x0000ffff0000ffff;
    return word * (1 + (UINT64_C(10000) << 32)) >> 32;
}

/* Appends a run of digits, which may be empty, to `*number`; declines more than 19 in all. */
LAC_SCANNER const char *lac_scan_digits(const char *text, uint64_t *number)
{
    uint64_t word = lac_load_digits(text), sum = *number;
    for (; !lac_non_digits(word); text += 8, word = lac_load_digits(text)) {
        if (sum >= lac_powers_of_ten[LAC_WORD_DIGITS - 8])
            return NULL;
        sum = sum * lac_powers_of_ten[8] + lac_join_digits(word);
    }
    int count = __builtin_ctzll(lac_non_digits(word)) / 8;
    if (sum >= lac_powers_of_ten[LAC_WORD_DIGITS - count])
        return NULL;
    *number = sum * lac_powers_of_ten[count] + lac_join_digits(lac_keep_digits(word, count));
    return text + count;
}

/* `text` is at the exponent's letter. */
LAC_SCANNER const char *lac_scan_exponent(const char *text, int64_t *exponent)
{
    int64_t negative = *++text == '-';
    text += negative | (*text == '+');
    if (!lac_is_digit(*text))
        return NULL;
    int64_t size = *text++ - '0';
    for (int more = 0; more < 3 && lac_is_digit(*text); more++)
        size = 10 * size + (*text++ - '0');
    *exponent += (size ^ -negative) + negative;
    return text;
}

/* ±digits × 10^exponent */
typedef struct {
    uint64_t negative, digits;
    int64_t exponent;
} lac_decimal;

/* Takes any exponent that follows the digits, which end at `text`, and rounds the number. */
LAC_SCANNER const char *lac_finish_real(const char *text, lac_decimal number, bool single,
                                        double *value)
{
    bool has_exponent = (*text | 0x21) == 'e'; /* e, E, d or D */
    if (has_exponent && !(text = lac_scan_exponent(text, &number.exponent)))
        return NULL;
    bool exact = number.exponent == 0 && number.digits < (1 << 24);
    double size = exact ? (double)(int32_t)number.digits
                        : lac_decimal_round(number.digits, number.exponent, single);
    uint64_t bits; /* signs are often random, so they must not cost a branch */
    memcpy(&bits, &size, sizeof bits);
    if (bits >> 63)
        return NULL;
    bits |= number.negative << 63;
    memcpy(value, &bits, sizeof bits);
    return text;
}

LAC_SCANNER const char *lac_scan_real(const char *text, bool single, double *value)
{
    lac_decimal number = {.negative = *text == '-'};
    const char *first = text += number.negative;
    if (text[1] == '.' && lac_is_digit(*text))
        number.digits = (uint64_t)(*text++ - '0');
    else if (!(text = lac_scan_digits(text, &number.digits)))
        return NULL;
    if (*text == '.') {
        const char *fraction = text + 1;
        if (!(text = lac_scan_digits(fraction, &number.digits)) || text == first + 1)
            return NULL;
        number.exponent = fraction - text;
    }
    return text == first ? NULL : lac_finish_real(text, number, single, value);
}

#endif
