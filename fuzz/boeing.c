/* Harwell-Boeing and Rutherford-Boeing. */
#include "harness.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    if (fuzz_is(lac_is_boeing, data, size))
        fuzz_parser(lac_parse, data, size);
    return 0;
}
