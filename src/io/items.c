/* Each thread prints a block of items, and writes it in its turn. */
#include "core/memory.h"
#include "io/output.h"
#include "io/relay.h"

enum { BLOCK_BYTES = 1 << 20 };

lac_status lac_output_items(const lac_context *context, lac_output *output, lac_printer *print,
                            const void *items, int64_t count, int64_t longest)
{
    int64_t per_block = lac_max(1, lac_min(count, BLOCK_BYTES / longest));
    int64_t blocks = lac_ceil_div(count, per_block), bytes = per_block * longest + LAC_PRINT_SLACK;
    int threads = lac_threads_for(context, blocks, 1);
    char *buffers = lac_host_alloc(context, threads * bytes, 1);
    if (!buffers)
        return LAC_ERROR_MEMORY;

    lac_relay relay = LAC_RELAY_INIT;
    _Atomic int64_t claimed = 0;
#pragma omp parallel for num_threads(threads) schedule(static, 1)
    for (int thread = 0; thread < threads; thread++) {
        char *text = buffers + thread * bytes;
        for (int64_t block; !relay.status && (block = claimed++) < blocks;) {
            int64_t first = block * per_block;
            char *end = print(items, first, lac_min(first + per_block, count), text);
            lac_status status = lac_relay_await(&relay, block);
            lac_relay_pass(&relay,
                           status ? status : lac_output_write(output, text, (size_t)(end - text)));
        }
    }
    lac_host_free(context, buffers);
    return lac_relay_end(&relay);
}
