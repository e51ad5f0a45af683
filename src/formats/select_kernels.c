/* Variants: both. Devices: any. */
#include "formats/select_kernels.h"

#include "formats/cursor.h"

/* Sets ranks[0] if a row has a column twice. It reads the offsets only where neighbours are equal.
 */
INLINE void select_any_repeat(const select_args *a, int64_t item)
{
    cursor_t row = cursor_on_rows(a->offsets, a->rows);
    int64_t last = min64((item + 1) * a->run, a->entries);
    for (int64_t k = max64(item * a->run, 1); k < last; k++) {
        if (a->columns[k] != a->columns[k - 1])
            continue;
        if (a->ranks[0])
            return;
        cursor_seek(&row, k);
        idx_atomic_max(a->ranks, k > row.first);
    }
}
MAP_KERNEL(select_any_repeat)

INLINE void put_mask(const select_args *a, int64_t word, uint32_t mask)
{
    a->masks[word] = mask;
    a->ranks[word] = count_bits(mask);
}

INLINE void select_distinct(const select_args *a, int64_t word)
{
    cursor_t row = cursor_on_rows(a->offsets, a->rows);
    uint32_t mask = 0;
    for (int64_t k = word * MASK_BITS, last = min64(k + MASK_BITS, a->entries); k < last; k++) {
        cursor_seek(&row, k);
        mask |= (uint32_t)(k == row.first || a->columns[k] != a->columns[k - 1])
                << (k & (MASK_BITS - 1));
    }
    put_mask(a, word, mask);
}
MAP_KERNEL(select_distinct)

INLINE void select_wanted(const select_args *a, int64_t word)
{
    cursor_t row = cursor_on_rows(a->offsets, a->rows);
    real_t tolerance = val_re(val_of(a->tolerance));
    uint32_t mask = 0;
    for (int64_t k = word * MASK_BITS, last = min64(k + MASK_BITS, a->entries); k < last; k++) {
        cursor_seek(&row, k);
        int64_t side = a->columns[k] - row.segment;
        bool dropped =
            (side < 0   ? a->drop_below
             : side > 0 ? a->drop_above
                        : a->drop_diagonal) ||
            (a->drop_small && val_abs(load_value(a->values, a->storage, k)) <= tolerance);
        mask |= (uint32_t)!dropped << (k & (MASK_BITS - 1));
    }
    put_mask(a, word, mask);
}
MAP_KERNEL(select_wanted)

/* How many of the entries before k are selected. */
INLINE idx_t rank_of(const select_args *a, int64_t k)
{
    uint32_t earlier = (1U << (k % MASK_BITS)) - 1U;
    return a->ranks[k / MASK_BITS] + count_bits(a->masks[k / MASK_BITS] & earlier);
}

INLINE void select_offsets(const select_args *a, int64_t row)
{
    a->to_offsets[row] = rank_of(a, a->offsets[row]);
    if (row == a->rows)
        a->to_positions[a->to_offsets[row]] = (idx_t)a->entries;
}
MAP_KERNEL(select_offsets)

INLINE void select_entries(const select_args *a, int64_t item)
{
    int64_t k = item * a->run, last = min64(k + a->run, a->entries);
    for (idx_t to = rank_of(a, k); k < last; k++) {
        if (a->masks[(uint64_t)k / MASK_BITS] >> (k & (MASK_BITS - 1)) & 1U) {
            a->to_columns[to] = a->columns[k];
            a->to_positions[to++] = (idx_t)k;
        }
    }
}
MAP_KERNEL(select_entries)
