#include "core/scan.h"

#include "core/memory.h"
#include "core/scan_kernels.h"

enum { CPU_TILE = 1 << 15, GPU_TILE = 2048 };

lac_status lac_scan(lac_stream *stream, lac_index_type index, void *counts, int64_t n,
                    int64_t *total)
{
    int variant = lac_variant(LAC_VALUE_AUTO, index);
    int64_t tiles = lac_on_cpu(stream) ? lac_threads_for(lac_context_of(stream), n, CPU_TILE)
                                       : lac_max(1, lac_ceil_div(n, GPU_TILE));
    tiles = lac_min(tiles, MOST_PARTIALS);
    scan_args each = {counts, stream->partials, tiles, n, tiles, lac_ceil_div(n, tiles)};
    scan_args once = each;
    once.count = 1;

    if (lac_on_cpu(stream)) {
        LAC_TRY(LAC_LAUNCH_WITH(stream, scan_sum, variant, &each));
        LAC_TRY(LAC_LAUNCH_WITH(stream, scan_tiles, variant, &once));
        LAC_TRY(LAC_LAUNCH_WITH(stream, scan_apply, variant, &each));
    } else {
        LAC_TRY(LAC_LAUNCH_WITH(stream, scan_group_sum, variant, &each));
        LAC_TRY(LAC_LAUNCH_WITH(stream, scan_group_tiles, variant, &once));
        LAC_TRY(LAC_LAUNCH_WITH(stream, scan_group_apply, variant, &each));
    }
    if (!total)
        return LAC_OK;
    LAC_TRY(lac_read_index(stream, LAC_I64, each.sums, tiles, total));
    if (index == LAC_I32 && *total > INT32_MAX)
        return lac_fail(LAC_ERROR_OVERFLOW,
                        "%" PRId64 " entries are too many for 32-bit indices; use 64-bit ones",
                        *total);
    return LAC_OK;
}
