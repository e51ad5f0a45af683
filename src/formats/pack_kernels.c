/* Variants: both. Devices: any. */
#include "formats/pack_kernels.h"

#include "formats/cursor.h"

INLINE int64_t block_slot(const pack_args *a, idx_t row, idx_t column)
{
    idx_t size = (idx_t)a->size, first = a->starts[row / size];
    int64_t block = lower_bound(a->block_columns, first, a->starts[row / size + 1], column / size);
    if (a->kind == PACK_BLOCK_ROWS)
        return row * a->width + (block - first) * size + column % size;
    return block * size * size + row % size * a->row_step + column % size * a->column_step;
}

INLINE int64_t slot_of(const pack_args *a, idx_t row, int64_t j, idx_t column)
{
    switch (a->kind) {
    case PACK_STRIDED:
        return row * a->row_step + j;
    case PACK_HYBRID:
        return j < a->width ? j * a->rows + row
                            : a->rows * a->width + a->starts[row] + j - a->width;
    case PACK_SLICES:
        return (a->starts[row / (idx_t)a->size] + j) * a->size + row % (idx_t)a->size;
    case PACK_DENSE:
        return row * a->row_step + column * a->column_step;
    default:
        return block_slot(a, row, column);
    }
}

INLINE void pack_entries(const pack_args *a, int64_t item)
{
    cursor_t row = cursor_on_rows(a->offsets, a->rows);
    for (int64_t k = item * a->run, last = min64(k + a->run, a->entries); k < last; k++) {
        cursor_seek(&row, k);
        int64_t slot = slot_of(a, (idx_t)row.segment, k - row.first, a->columns[k]);
        if (a->to_rows && k - row.first >= a->width)
            a->to_rows[slot - a->rows * a->width] = (idx_t)row.segment;
        if (a->to_columns)
            a->to_columns[slot] = a->columns[k];
        if (a->to_values)
            store_value(a->to_values, a->storage, slot, load_value(a->values, a->storage, k));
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
