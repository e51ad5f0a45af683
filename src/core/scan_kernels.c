/* Variants: index. Devices: any. */
#include "core/scan_kernels.h"

INLINE int64_t tile_end(const scan_args *a, int64_t tile)
{
    return min64((tile + 1) * a->tile_length, a->length);
}

INLINE void store_total(const scan_args *a, int64_t total)
{
    a->sums[a->tiles] = total;
    a->counts[a->length] = (idx_t)total;
}

#ifdef LAC_CPU_CODE
INLINE void scan_sum(const scan_args *a, int64_t tile)
{
    int64_t sum = 0;
    for (int64_t i = tile * a->tile_length, end = tile_end(a, tile); i < end; i++)
        sum += a->counts[i];
    a->sums[tile] = sum;
}
PARTS_KERNEL(scan_sum)

INLINE void scan_tiles(const scan_args *a)
{
    int64_t total = 0;
    for (int64_t tile = 0; tile < a->tiles; tile++) {
        int64_t sum = a->sums[tile];
        a->sums[tile] = total;
        total += sum;
    }
    store_total(a, total);
}
SERIAL_KERNEL(scan_tiles)

INLINE void scan_apply(const scan_args *a, int64_t tile)
{
    int64_t before = a->sums[tile];
    for (int64_t i = tile * a->tile_length, end = tile_end(a, tile); i < end; i++) {
        idx_t count = a->counts[i];
        a->counts[i] = (idx_t)before;
        before += count;
    }
}
PARTS_KERNEL(scan_apply)
#endif

INLINE void scan_group_sum(const scan_args *a, LOCAL group_scratch *scratch)
{
    int64_t tile = group_id(), sum = 0, total = 0;
    for (int64_t i = tile * a->tile_length + thread_id(); i < tile_end(a, tile); i += GROUP_SIZE)
        sum += a->counts[i];
    group_scan(sum, &total, scratch);
    if (thread_id() == 0)
        a->sums[tile] = total;
}
GROUP_KERNEL(scan_group_sum, GROUP_SIZE, group_scratch)

INLINE void scan_group_tiles(const scan_args *a, LOCAL group_scratch *scratch)
{
    int64_t carry = 0, total = 0;
    for (int64_t first = 0; first < a->tiles; first += GROUP_SIZE, carry += total) {
        int64_t tile = first + thread_id();
        int64_t before = group_scan(tile < a->tiles ? a->sums[tile] : 0, &total, scratch);
        if (tile < a->tiles)
            a->sums[tile] = carry + before;
    }
    if (thread_id() == 0)
        store_total(a, carry);
}
GROUP_KERNEL(scan_group_tiles, GROUP_SIZE, group_scratch)

INLINE void scan_group_apply(const scan_args *a, LOCAL group_scratch *scratch)
{
    enum { RUN = 8 }; /* counts per thread and step */
    int64_t tile = group_id(), end = tile_end(a, tile), carry = a->sums[tile], total = 0;
    for (int64_t step = tile * a->tile_length; step < end; step += RUN * GROUP_SIZE) {
        int64_t first = step + RUN * thread_id(), sum = 0;
        idx_t counts[RUN];
        UNROLL
        for (int i = 0; i < RUN; i++)
            sum += counts[i] = first + i < end ? a->counts[first + i] : 0;
        int64_t before = carry + group_scan(sum, &total, scratch);
        UNROLL
        for (int i = 0; i < RUN; i++) {
            if (first + i < end)
                a->counts[first + i] = (idx_t)before;
            before += counts[i];
        }
        carry += total;
    }
}
GROUP_KERNEL(scan_group_apply, GROUP_SIZE, group_scratch)
