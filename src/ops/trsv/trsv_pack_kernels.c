/* The pattern of a packed triangle. Variants: index. Devices: cpu. */
#include "ops/trsv/trsv_cpu_kernels.h"

/* Stable, by keys[item], which are below BLOCK_ROWS. */
INLINE void counting_sort(const uint16_t *keys, const uint16_t *items, int count, uint16_t *sorted)
{
    uint16_t starts[BLOCK_ROWS + 1] = {0};
    int most = 0;
    for (int i = 0; i < count; i++) {
        starts[keys[i] + 1]++;
        most = keys[i] > most ? keys[i] : most;
    }
    for (int key = 0; key < most; key++)
        starts[key + 1] += starts[key];
    for (int i = 0; i < count; i++)
        sorted[starts[keys[items[i]]]++] = items[i];
}

/* By level within the block, then by length, which makes the inner loop's exit predictable. */
INLINE void order_block(const trsv_cpu_args *args, int64_t first, int count)
{
    triangle_shape shape = args->shape;
    uint16_t levels[BLOCK_ROWS], kinds[BLOCK_ROWS], order[BLOCK_ROWS], by_length[BLOCK_ROWS];
    idx_t lengths[BLOCK_ROWS];
    for (int i = 0; i < count; i++) {
        row_span span = span_of(args->a, shape, turn_of(shape, first + i));
        int64_t level = 0;
        lengths[i] = span.last - span.first;
        for (idx_t k = lengths[i] - 1; k >= 0; k--) {
            int64_t need = turn_of(shape, args->a.columns[far_entry(shape, span, k)]) - first;
            if (need < 0)
                break;
            level = max64(level, levels[need] + 1);
        }
        levels[i] = (uint16_t)level;
        kinds[i] = (uint16_t)min64(lengths[i], BLOCK_ROWS - 1);
        order[i] = (uint16_t)i;
    }
    counting_sort(kinds, order, count, by_length);
    counting_sort(levels, by_length, count, order);
    for (int i = 0; i < count; i++) {
        args->packed.rows[first + i] = turn_of(shape, first + order[i]);
        args->packed.offsets[first + i] = lengths[order[i]];
    }
}

INLINE void trsv_pack_order(const trsv_cpu_args *args, int64_t part)
{
    const sweep_plan *plan = args->sweeps;
    int64_t end = plan->blocks * (part + 1) / args->count;
    for (int64_t block = plan->blocks * part / args->count; block < end; block++)
        order_block(args, plan->turns[block], (int)(plan->turns[block + 1] - plan->turns[block]));
}
PARTS_KERNEL(trsv_pack_order)

INLINE void trsv_pack_columns(const trsv_cpu_args *args, int64_t i)
{
    packed_triangle t = args->packed;
    row_span whole = {args->a.offsets[t.rows[i]], args->a.offsets[t.rows[i] + 1], -1};
    for (idx_t k = 0; k < t.offsets[i + 1] - t.offsets[i]; k++)
        t.columns[t.offsets[i] + k] = args->a.columns[far_entry(args->shape, whole, k)];
}
MAP_KERNEL(trsv_pack_columns)
