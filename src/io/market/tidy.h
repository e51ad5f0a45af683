/* The commonest line, "row column value" with single spaces, faster than the scanners:
 * one mask finds all the runs of digits, and SSE2 converts them together.
 *
 * It reads up to LAC_TEXT_PADDING bytes before the line and after its start. */
#ifndef LAC_IO_MARKET_TIDY_H
#define LAC_IO_MARKET_TIDY_H

#include "io/scan.h"

typedef struct {
    uint64_t row, column; /* as written */
    lac_decimal value;
} lac_tidy_line;

#ifdef __SSE2__
#include <emmintrin.h>

enum { LAC_TIDY_BYTES = 48, LAC_TIDY_DECIMALS = 24 };

LAC_SCANNER __m128i lac_load_16(const void *bytes)
{
    return _mm_loadu_si128((const __m128i *)bytes);
}

LAC_SCANNER __m128i lac_load_8_and_8(const void *low, const void *high)
{
    return _mm_unpacklo_epi64(_mm_loadu_si64(low), _mm_loadu_si64(high));
}

/* A bit for each byte that is no digit, and for every position past LAC_TIDY_BYTES. */
LAC_SCANNER uint64_t lac_stops(const char *text)
{
    uint64_t digits = 0;
    for (int i = 0; i < LAC_TIDY_BYTES; i += 16) {
        __m128i shifted = _mm_add_epi8(lac_load_16(text + i), _mm_set1_epi8(INT8_MAX - '9'));
        __m128i is_digit = _mm_cmpgt_epi8(shifted, _mm_set1_epi8(INT8_MAX - 10));
        digits |= (uint64_t)(unsigned)_mm_movemask_epi8(is_digit) << i;
    }
    return ~digits;
}

LAC_SCANNER uint64_t lac_take_stop(uint64_t *stops)
{
    uint64_t position = (unsigned)__builtin_ctzll(*stops);
    *stops &= *stops - 1;
    return position;
}

/* What to subtract from the bytes before the end of a run of `length` digits: saturation turns
 * those before the run into zeros. */
LAC_SCANNER const char *lac_run_end(uint64_t length)
{
    static const char subtrahends[] = "\xff\xff\xff\xff\xff\xff\xff\xff\xff\xff\xff\xff"
                                      "\xff\xff\xff\xff\xff\xff\xff\xff\xff\xff\xff\xff"
                                      "000000000000000000000000";
    return subtrahends + LAC_TIDY_DECIMALS + length;
}

/* Sixteen characters to four numbers of four digits. */
LAC_SCANNER __m128i lac_join_fours(__m128i characters, __m128i subtrahends)
{
    __m128i digits = _mm_subs_epu8(characters, subtrahends);
    __m128i twos = _mm_srli_epi16(_mm_mullo_epi16(digits, _mm_set1_epi16(1 + (10 << 8))), 8);
    return _mm_madd_epi16(twos, _mm_set1_epi32(100 + (1 << 16)));
}

LAC_SCANNER void lac_join_eights(__m128i low, __m128i high, uint32_t numbers[4])
{
    __m128i eights = _mm_madd_epi16(_mm_packs_epi32(low, high), _mm_set1_epi32(10000 + (1 << 16)));
    memcpy(numbers, &eights, sizeof eights);
}

/* Returns the end of the value, or NULL. */
LAC_SCANNER const char *lac_scan_tidy(const char *text, lac_tidy_line *line)
{
    uint64_t stops = lac_stops(text);
    uint64_t row_end = lac_take_stop(&stops), column_end = lac_take_stop(&stops);
    if (text[row_end] != ' ' || text[column_end] != ' ')
        return NULL;
    uint64_t negative = text[column_end + 1] == '-';
    uint64_t has_sign = negative | (text[column_end + 1] == ' ');
    stops &= stops - has_sign;
    uint64_t point = lac_take_stop(&stops), end = point, decimals = 0;
    if (text[point] == '.') {
        end = lac_take_stop(&stops);
        decimals = end - point - 1;
    }
    uint64_t column_digits = column_end - row_end - 1, units = point - column_end - 1 - has_sign;
    if (((row_end - 1) | (column_digits - 1)) >= 8 || units > 8 || decimals > LAC_TIDY_DECIMALS ||
        units + decimals == 0 || end >= LAC_TIDY_BYTES)
        return NULL;

    __m128i indices =
        lac_join_fours(lac_load_8_and_8(text + row_end - 8, text + column_end - 8),
                       lac_load_8_and_8(lac_run_end(row_end) - 8, lac_run_end(column_digits) - 8));
    __m128i head =
        lac_join_fours(lac_load_8_and_8(text + point - 8, text + end - 24),
                       lac_load_8_and_8(lac_run_end(units) - 8, lac_run_end(decimals) - 24));
    __m128i tail =
        lac_join_fours(lac_load_16(text + end - 16), lac_load_16(lac_run_end(decimals) - 16));
    uint32_t place[4], groups[4]; /* the units, then three groups of eight decimals */
    lac_join_eights(indices, indices, place);
    lac_join_eights(head, tail, groups);

    uint64_t shift = decimals < LAC_WORD_DIGITS ? decimals : LAC_WORD_DIGITS;
    if (groups[0] >= lac_powers_of_ten[LAC_WORD_DIGITS - shift] || groups[1] >= 1000)
        return NULL;
    uint64_t digits = groups[0] * lac_powers_of_ten[shift] + groups[1] * lac_powers_of_ten[16] +
                      groups[2] * lac_powers_of_ten[8] + groups[3];
    *line = (lac_tidy_line){place[0], place[1], {negative, digits, -(int64_t)decimals}};
    return text + end;
}
#else
LAC_SCANNER const char *lac_scan_tidy(const char *text, lac_tidy_line *line)
{
    (void)text, (void)line;
    return NULL;
}
#endif

#endif
