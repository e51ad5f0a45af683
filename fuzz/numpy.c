/* .npy, and the arrays of an .npz. A zip's checksums would turn nearly every mutation away, so an
 * .npz comes here as members that each start with "@@@", the name and a newline. */
#include "io/numpy/numpy.h"
#include "harness.h"

#include <string.h>

static lac_status add_members(const lac_reading *reading, lac_text rest, lac_npz *npz)
{
    while (lac_length(rest) >= 3) {
        rest.first += 3;
        lac_text name = lac_take_line(&rest);
        const char *next = memmem(rest.first, (size_t)lac_length(rest), "@@@", 3);
        lac_text array = {rest.first, next ? next : rest.last};
        LAC_TRY(lac_npz_add(reading, npz, name, lac_memory_input(&array)));
        rest.first = array.last;
    }
    return LAC_OK;
}

static lac_status parse_members(lac_reading *reading, lac_source *source, lac_contents *contents)
{
    static char bytes[1 << 16];
    int64_t size = 0;
    LAC_TRY(lac_source_read(source, bytes, sizeof bytes, &size));
    lac_npz npz = {0};
    lac_status status = add_members(reading, (lac_text){bytes, bytes + size}, &npz);
    if (!status)
        status = lac_npz_finish(reading, &npz, contents);
    lac_npz_free(reading->context, &npz);
    return status;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    fuzz_parser(size && *data == '@' ? parse_members : lac_parse_npy, data, size);
    return 0;
}
