/* Variants: both. Devices: any. */
#include "formats/pack_kernels.h"

#include "formats/cursor.h"

INLINE void put_value(const pack_args *a, int64_t slot, int64_t k)
{
    store_value(a->to_values, a->storage, slot, load_value(a->values, a->storage, k));
}

/* Entries [k, end) go to slots `step` apart. */
INLINE void put_spaced(const pack_args *a, int64_t k, int64_t end, int64_t slot, int64_t step)
{
    for (; k < end; k++, slot += step) {
        a->to_columns[slot] = a->columns[k];
        if (a->to_values)
            put_value(a, slot, k);
    }
}

INLINE void put_hybrid(const pack_args *a, idx_t row, int64_t first, int64_t k, int64_t end)
{
    int64_t split = min64(max64(first + a->width, k), end);
    put_spaced(a, k, split, (k - first) * a->rows + row, a->rows);
    if (split == end)
        return;
    int64_t tail = a->starts[row] + split - first - a->width;
    put_spaced(a, split, end, a->rows * a->width + tail, 1);
    for (k = split; k < end; k++)
        a->to_rows[tail++] = row;
}

INLINE void put_in_blocks(const pack_args *a, idx_t row, int64_t k, int64_t end)
{
    idx_t size = (idx_t)a->size, first = a->starts[row / size], last = a->starts[row / size + 1];
    bool by_row = a->kind == PACK_BLOCK_ROWS;
    int64_t origin = by_row ? row * a->width - (int64_t)first * size : row % size * a->row_step;
    int64_t block_step = by_row ? a->size : a->size * a->size, step = by_row ? 1 : a->column_step;
    for (idx_t block = first; k < end; block++) {
        if (a->columns[k] - a->block_columns[block] * size >= size)
            block = lower_bound(a->block_columns, block, last, a->columns[k] / size);
        for (idx_t left = a->block_columns[block] * size; k < end && a->columns[k] - left < size;
             k++)
            put_value(a, origin + block * block_step + (a->columns[k] - left) * step, k);
    }
}

/* Entries [k, end) of a row whose first is `first`. */
INLINE void put_stretch(const pack_args *a, idx_t row, int64_t first, int64_t k, int64_t end)
{
    if (a->kind == PACK_STRIDED) {
        put_spaced(a, k, end, row * a->row_step + k - first, 1);
    } else if (a->kind == PACK_HYBRID) {
        put_hybrid(a, row, first, k, end);
    } else if (a->kind == PACK_SLICES) {
        idx_t size = (idx_t)a->size;
        put_spaced(a, k, end, (a->starts[row / size] + k - first) * size + row % size, size);
    } else if (a->kind == PACK_DENSE) {
        for (; k < end; k++)
            put_value(a, row * a->row_step + a->columns[k] * a->column_step, k);
    } else {
        put_in_blocks(a, row, k, end);
    }
}

INLINE void pack_entries(const pack_args *a, int64_t item)
{
    cursor_t row = cursor_on_rows(a->offsets, a->rows);
    for (int64_t k = item * a->run, last = min64(k + a->run, a->entries); k < last; k = row.last) {
        cursor_seek(&row, k);
        put_stretch(a, (idx_t)row.segment, row.first, k, min64(row.last, last));
    }
}
MAP_KERNEL(pack_entries)

INLINE void pack_slice_offsets(const pack_args *a, int64_t slice)
{
    a->to_offsets[slice] = a->starts[slice] * a->size;
}
MAP_KERNEL(pack_slice_offsets)

/* Neighbouring items read neighbouring memory in either order. */
INLINE void unpack_dense(const unpack_dense_args *a, int64_t item)
{
    bool by_column = a->row_step < a->column_step;
    int64_t row = by_column ? item % a->rows : item / a->chunks;
    int64_t chunk = by_column ? item / a->rows : item % a->chunks;
    GLOBAL idx_t *start = a->starts + row * a->chunks + chunk;
    idx_t next = a->columns ? *start : 0;
    for (int64_t j = chunk * UNPACK_CHUNK, last = min64(j + UNPACK_CHUNK, a->cols); j < last; j++) {
        val_t value = load_value(a->dense, a->storage, row * a->row_step + j * a->column_step);
        if (a->columns && !val_is_zero(value)) {
            a->columns[next] = (idx_t)j;
            store_value(a->values, a->storage, next, value);
        }
        next += !val_is_zero(value);
    }
    if (!a->columns)
        *start = next;
}
MAP_KERNEL(unpack_dense)
