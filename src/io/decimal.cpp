#include "io/decimal.h"

#include <charconv>
#include <cstring>
#include <fast_float/fast_float.h>

namespace
{

template <typename Real, typename Bits> double round_to(uint64_t digits, int64_t exponent)
{
    using format = fast_float::binary_format<Real>;
    auto binary = fast_float::compute_float<format>(exponent, digits);
    if (binary.power2 < 0 || binary.power2 == format::infinite_power())
        return -1;
    Bits bits = Bits(binary.mantissa) | Bits(binary.power2) << format::mantissa_explicit_bits();
    Real value;
    std::memcpy(&value, &bits, sizeof value);
    return value;
}

template <typename Real> bool parse_as(const char *first, const char *last, double *value)
{
    Real parsed = 0;
    auto result = fast_float::from_chars(first, last, parsed);
    *value = parsed;
    return result.ptr == last && result.ec != std::errc::invalid_argument;
}

} // namespace

double lac_decimal_round(uint64_t digits, int64_t exponent, bool single)
{
    return single ? round_to<float, uint32_t>(digits, exponent)
                  : round_to<double, uint64_t>(digits, exponent);
}

bool lac_decimal_parse(const char *first, const char *last, bool single, double *value)
{
    return single ? parse_as<float>(first, last, value) : parse_as<double>(first, last, value);
}

char *lac_decimal_print(char *to, double value, bool single)
{
    char *end = to + LAC_LONGEST_REAL;
    return single ? std::to_chars(to, end, float(value)).ptr : std::to_chars(to, end, value).ptr;
}

char *lac_decimal_print_scientific(char *to, double value, int decimals)
{
    char *end = to + LAC_LONGEST_REAL;
    return std::to_chars(to, end, value, std::chars_format::scientific, decimals).ptr;
}
