#ifndef LAC_FUZZ_HARNESS_H
#define LAC_FUZZ_HARNESS_H

#include "io/contents.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

/* Reads the bytes with `parse`, as a file and as a pipe, and aborts if the result is not a valid
 * matrix or the two differ. The options follow from the number of bytes. */
void fuzz_parser(lac_parser *parse, const uint8_t *data, size_t size);

/* Whether the bytes look like a file for `recognises`; a fuzzer should spend no time on others. */
static inline bool fuzz_is(bool (*recognises)(lac_text), const uint8_t *data, size_t size)
{
    return recognises((lac_text){(const char *)data, (const char *)data + size});
}

#endif
