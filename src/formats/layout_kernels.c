/* Variants: index. Devices: any. */
#include "formats/layout_kernels.h"

#include "formats/cursor.h"

typedef struct {
    int64_t row, column;
    bool padding, invalid;
} cell_t;

/* Every index below the base reads as -1 or less, and cannot overflow. */
INLINE int64_t zero_based(const layout_t *l, GLOBAL const char *indices, int64_t i)
{
    return max64(index_at(indices, l->wide_indices, i * l->step), -2) - l->base;
}

INLINE bool is_padding_index(const layout_t *l, int64_t column)
{
    return column < 0 && column + l->base >= -1;
}

INLINE cell_t plain_cell(const layout_t *l, int64_t row, int64_t column, bool padding)
{
    bool inside = (uint64_t)row < (uint64_t)l->rows && (uint64_t)column < (uint64_t)l->cols;
    cell_t cell = {row, column, padding, !padding && !inside};
    return cell;
}

INLINE cell_t block_cell(const layout_t *l, int64_t row, int64_t block_column, int64_t within,
                         bool padding)
{
    bool inside = block_column >= 0 && block_column < l->cols && block_column * l->block < l->cols;
    int64_t column = inside ? block_column * l->block + within : 0;
    cell_t cell = {row, column, padding || row >= l->rows || column >= l->cols,
                   !padding && !inside};
    return cell;
}

/* The cell of value k. Calls with one cursor must ascend. */
INLINE cell_t locate(const layout_args *a, int kind, cursor_t *cursor, int64_t k)
{
    const layout_t *l = &a->layout;
    int64_t b = l->block;
    if (kind == LAYOUT_COMPRESSED) {
        cursor_seek(cursor, k);
        return plain_cell(l, cursor->segment, zero_based(l, a->columns, k), false);
    }
    if (kind == LAYOUT_BLOCKS) {
        int64_t block = k / (b * b), slow = k % (b * b) / b, fast = k % (b * b) % b;
        cursor_seek(cursor, block);
        return block_cell(l, cursor->segment * b + (l->column_major ? fast : slow),
                          zero_based(l, a->columns, block), l->column_major ? slow : fast, false);
    }
    if (kind == LAYOUT_BLOCK_ROWS) {
        int64_t row = k / l->width, place = k % l->width;
        int64_t column = zero_based(l, a->columns, row / b * (l->width / b) + place / b);
        return block_cell(l, row, column, place % b, is_padding_index(l, column));
    }
    int64_t column = zero_based(l, a->columns, k), tail = k - l->rows * l->width;
    if (kind == LAYOUT_SLICES) {
        cursor_seek(cursor, k);
        int64_t row = cursor->segment * b + (k - cursor->first) % b;
        return plain_cell(l, row, column, row >= l->rows || is_padding_index(l, column));
    }
    if (tail < 0)
        return plain_cell(l, k % l->rows, column, is_padding_index(l, column));
    return plain_cell(l, zero_based(l, a->row_indices, tail), column, false);
}

INLINE cursor_t first_cursor(const layout_args *a)
{
    return cursor_on(a->offsets, a->layout.wide_offsets, a->layout.base, a->layout.segments);
}

/* Offsets run from the base to the end without falling, and a slice holds whole columns. */
INLINE void layout_check_offsets(const layout_args *a, int64_t i)
{
    const layout_t *l = &a->layout;
    int64_t end = l->base + l->entries / (l->kind == LAYOUT_BLOCKS ? l->block * l->block : 1);
    int64_t offset = index_at(a->offsets, l->wide_offsets, i);
    bool good =
        offset >= l->base && offset <= end && (i < l->segments || offset == end) &&
        (i == 0 ? offset == l->base : offset >= index_at(a->offsets, l->wide_offsets, i - 1));
    if (!good || (l->kind == LAYOUT_SLICES && (offset - l->base) % l->block != 0))
        idx_atomic_max(a->report + BAD_OFFSET, (idx_t)(a->count - i));
}
MAP_KERNEL(layout_check_offsets)

INLINE void check_run(const layout_args *a, int kind, int64_t item)
{
    int64_t first = item * a->run, last = min64(first + a->run, a->layout.entries), padding = 0;
    cursor_t cursor = first_cursor(a);
    cell_t before = {-1, -1, false, false};
    bool ordered = true, below = false, above = false;
    for (int64_t k = max64(first - 1, 0); k < last; k++) {
        cell_t cell = locate(a, kind, &cursor, k);
        if (cell.invalid) {
            idx_atomic_max(a->report + BAD_ENTRY, (idx_t)(a->layout.entries - k));
            return;
        }
        ordered &=
            (cell.row > before.row) | ((cell.row == before.row) & (cell.column > before.column));
        below |= !cell.padding & (cell.column < cell.row);
        above |= !cell.padding & (cell.column > cell.row);
        padding += cell.padding && k >= first;
        before = cell;
    }
    idx_atomic_max(a->report + DISORDERED, !ordered);
    idx_atomic_max(a->report + HAS_BELOW, below);
    idx_atomic_max(a->report + HAS_ABOVE, above);
    if (padding)
        idx_atomic_add(a->report + PADDING_COUNT, (idx_t)padding);
}

INLINE void layout_check_entries(const layout_args *a, int64_t item)
{
    if (a->report[BAD_OFFSET])
        return;
    if (a->layout.kind == LAYOUT_COMPRESSED) /* the common case gets a loop of its own */
        check_run(a, LAYOUT_COMPRESSED, item);
    else
        check_run(a, a->layout.kind, item);
}
MAP_KERNEL(layout_check_entries)

INLINE void put_entry(const layout_args *a, int64_t slot, bool shown, int64_t row, int64_t column,
                      int64_t position)
{
    a->to_rows[slot] = (idx_t)(shown ? row : -1);
    a->to_columns[slot] = (idx_t)(shown ? column : -1);
    a->to_positions[slot] = (idx_t)position;
}

/* Value k goes to slot k, or with its mirror image to slots 2k and 2k + 1. */
INLINE void layout_list(const layout_args *a, int64_t item)
{
    cursor_t cursor = first_cursor(a);
    for (int64_t k = item * a->run, last = min64(k + a->run, a->layout.entries); k < last; k++) {
        cell_t cell = locate(a, a->layout.kind, &cursor, k);
        bool shown = !cell.padding && (cell.column < cell.row   ? a->keep_below
                                       : cell.column > cell.row ? a->keep_above
                                                                : !a->unit_diagonal);
        put_entry(a, a->mirror ? 2 * k : k, shown, cell.row, cell.column, k);
        if (a->mirror)
            put_entry(a, 2 * k + 1, shown && cell.row != cell.column, cell.column, cell.row,
                      a->hermitian ? -1 - k : k);
    }
}
MAP_KERNEL(layout_list)

INLINE void layout_list_diagonal(const layout_args *a, int64_t i)
{
    put_entry(a, (a->mirror ? 2 : 1) * a->layout.entries + i, true, i, i, IDX_MAX);
}
MAP_KERNEL(layout_list_diagonal)

INLINE int64_t shifted(const reindex_args *a, int64_t i)
{
    return index_at(a->from, a->wide, i * a->step) + a->shift;
}

INLINE void reindex(const reindex_args *a, int64_t i)
{
    int64_t index = shifted(a, i);
    a->to[i] = (idx_t)(index < a->shift ? -1 : index);
}
MAP_KERNEL(reindex)

/* Gallops from each row's start to the next one's. */
INLINE void offsets_of_rows(const reindex_args *a, int64_t item)
{
    int64_t k = 0, leap = a->length;
    for (int64_t row = item * a->run, last = min64(row + a->run, a->rows + 1); row < last; row++) {
        int64_t start = k;
        for (; k + leap <= a->length && leap > 0 && shifted(a, k + leap - 1) < row; leap *= 2)
            k += leap;
        for (int64_t end = min64(k + leap - 1, a->length); k < end;) {
            int64_t middle = k + (end - k) / 2;
            if (shifted(a, middle) < row)
                k = middle + 1;
            else
                end = middle;
        }
        a->to[row] = (idx_t)k;
        leap = row == item * a->run ? 1 : max64(k - start, 1);
    }
}
MAP_KERNEL(offsets_of_rows)
