/* Compression, tar and zip. */
#include "harness.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    fuzz_parser(lac_parse, data, size);
    return 0;
}
