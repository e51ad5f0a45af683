/* Leaders, slots and tiles of a product. Variants: index. Devices: any. */
#include "gpu/kernels/spgemm_plan_kernels.h"

INLINE void mark_leader(const mark_leader_args *args, int64_t row)
{
    args->leaders.ranks[row] = product_shift(args->m.a, args->shifts, row) == UNLIKE;
}
MAP_KERNEL(mark_leader)

INLINE void list_leader(const list_leader_args *args, int64_t row)
{
    idx_t rank = args->leaders.ranks[row];
    if (args->leaders.ranks[row + 1] > rank)
        args->leaders.rows[rank] = (idx_t)row;
}
MAP_KERNEL(list_leader)

INLINE void follow_length(const follow_length_args *args, int64_t row)
{
    int64_t leader = row_of_leader(args->leaders, leader_of(args->leaders, row));
    if (leader != row)
        args->m.offsets[row] = args->m.offsets[leader];
}
MAP_KERNEL(follow_length)

/* A column that moves with the row's shift. A's row is not empty. */
INLINE idx_t anchor(product_patterns m, int64_t row)
{
    idx_t k = m.a.columns[m.a.offsets[row]];
    return m.b.offsets[k] < m.b.offsets[k + 1] ? m.b.columns[m.b.offsets[k]] : 0;
}

INLINE void follow_columns(const follow_columns_args *args, int64_t item)
{
    product_patterns m = args->m;
    int64_t row = item >> exponent_of(args->lanes);
    int64_t leader = row_of_leader(args->leaders, leader_of(args->leaders, row));
    if (leader == row)
        return;
    idx_t shift = anchor(m, row) - anchor(m, leader), length = m.offsets[row + 1] - m.offsets[row];
    GLOBAL const idx_t *from = m.columns + m.offsets[leader];
    GLOBAL idx_t *to = m.columns + m.offsets[row];
    for (idx_t i = (idx_t)(item & (args->lanes - 1)); i < length; i += args->lanes)
        to[i] = from[i] + shift;
}
MAP_KERNEL(follow_columns)

INLINE void count_slots(const count_slots_args *args, int64_t leader)
{
    product_patterns m = args->m;
    int64_t row = row_of_leader(args->leaders, leader), count = 0;
    if (m.offsets[row + 1] - m.offsets[row] <= args->room)
        for (idx_t first = m.a.offsets[row], p = first; p < m.a.offsets[row + 1]; p++)
            if (!is_twin(m.a.columns, args->shifts, first, p))
                count += m.b.offsets[m.a.columns[p] + 1] - m.b.offsets[m.a.columns[p]];
    args->starts[leader] = count;
}
MAP_KERNEL(count_slots)

INLINE void record_slots(const record_slots_args *args, int64_t item)
{
    product_patterns m = args->m;
    int64_t leader = item >> exponent_of(args->lanes), at = args->starts[leader];
    if (at == args->starts[leader + 1])
        return;
    int64_t row = row_of_leader(args->leaders, leader);
    GLOBAL const idx_t *columns = m.columns + m.offsets[row];
    int places = (int)(m.offsets[row + 1] - m.offsets[row]);
    for (idx_t first = m.a.offsets[row], last = m.a.offsets[row + 1], p = first; p < last; p++) {
        if (is_twin(m.a.columns, args->shifts, first, p))
            continue;
        idx_t q = m.b.offsets[m.a.columns[p]];
        int length = (int)(m.b.offsets[m.a.columns[p] + 1] - q);
        for (int j = (int)(item & (args->lanes - 1)); j < length; j += args->lanes) {
            idx_t column = m.b.columns[q + j];
            int slot = 0;
            for (int left = places; left > 1; left -= left >> 1)
                slot += columns[slot + (left >> 1)] <= column ? left >> 1 : 0;
            if (args->wide)
                ((GLOBAL uint16_t *)args->slots)[at + j] = (uint16_t)slot;
            else
                ((GLOBAL uint8_t *)args->slots)[at + j] = (uint8_t)slot;
        }
        at += length;
    }
}
MAP_KERNEL(record_slots)

/* A cut moves back to the start of its row if that is near, so that few short rows are split. */
INLINE idx_t cut_at(const cut_tile_args *args, int64_t tile, idx_t *row)
{
    idx_t last_row = (idx_t)(args->rows - 1), entries = args->offsets[args->rows];
    idx_t at = tile == args->count ? entries : (idx_t)(tile * args->length);
    *row = row_at(args->offsets, 0, last_row, at < entries ? at : entries - 1);
    return at < entries && at - args->offsets[*row] < args->length / 2 ? args->offsets[*row] : at;
}

INLINE void cut_tile(const cut_tile_args *args, int64_t index)
{
    value_tile tile;
    tile.first = cut_at(args, index, &tile.first_row);
    tile.last = cut_at(args, index + 1, &tile.last_row);
    tile.last_row = row_at(args->offsets, tile.first_row, tile.last_row, tile.last - 1);
    int64_t longest = tile.last_row - tile.first_row > TILE_CAPACITY ? IDX_MAX : 0;
    for (idx_t row = tile.first_row; row <= tile.last_row && longest < IDX_MAX; row++)
        longest = max64(longest, args->offsets[row + 1] - args->offsets[row]);
    tile.longest = (idx_t)min64(longest, tile.last - tile.first);
    if (!args->kept)
        args->tiles[index] = tile;
    else if (longest > args->room)
        args->tiles[idx_atomic_add(args->kept, 1)] = tile;
}
MAP_KERNEL(cut_tile)
