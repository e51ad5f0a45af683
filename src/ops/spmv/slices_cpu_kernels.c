/* SpMV on the sliced layout, a slice's rows being the lanes of its vectors.
 * Variants: both. Devices: cpu. */
#include "ops/spmv/slices_cpu_kernels.h"

#define EVERY_ROW 0xffffffffU

/* A slot's values: one per entry, or with a step of 0 the same for all. */
typedef struct {
    const val_t *at;
    int step;
} slot_values;

/* x is contiguous along each run of rows, so this is plain vector arithmetic. */
INLINE void add_diagonal(val_t *restrict sums, uint32_t mask, slot_values values, const val_t *x,
                         int64_t shift)
{
    if (mask == EVERY_ROW) {
        for (int lane = 0; lane < SLICE_ROWS; lane++)
            sums[lane] = val_fma(values.at[lane * values.step], x[shift + lane], sums[lane]);
        return;
    }
    for (; mask; mask &= mask - 1, values.at += values.step) {
        int lane = __builtin_ctz(mask);
        sums[lane] = val_fma(*values.at, x[shift + lane], sums[lane]);
    }
}

/* The slot's entry `rank` belongs to row `lane`; exactly one of the three arrays has its column. */
INLINE int64_t column_of(const int32_t *anchors, const uint16_t *narrow, const int32_t *wide,
                         int columns, int lane, int rank)
{
    return columns == SHIFTED_COLUMNS  ? anchors[lane]
           : columns == NARROW_COLUMNS ? narrow[rank]
                                       : wide[rank];
}

INLINE void add_slice(const slices_multiply_args *a, slice_t slice, int64_t first_row, int columns,
                      bool varied, val_t *restrict sums)
{
    const slice_arrays *layout = &a->layout;
    const val_t *x = a->vectors.x;
    int32_t anchors[SLICE_ROWS];
    for (int lane = 0; lane < SLICE_ROWS && columns == SHIFTED_COLUMNS && slice.block > 1; lane++)
        anchors[lane] = anchor_of(first_row + lane, slice.block);

    int64_t done = 0;
    for (int64_t s = first_slot(slice); s < first_slot(slice) + slice.slots; s++) {
        slot_t slot = layout->slots[s];
        slot_values values = {
            varied ? &layout->values[slice.first_value + done] : &layout->slot_values[s], varied};
        const uint16_t *narrow =
            &layout->narrow[columns == NARROW_COLUMNS ? slice.first_column + done : 0];
        const int32_t *wide =
            &layout->wide[columns == WIDE_COLUMNS ? slice.first_column + done : 0];
        int64_t base = columns == WIDE_COLUMNS ? 0 : slot.base;
        done += count_bits(slot.mask);

        if (columns == SHIFTED_COLUMNS && slice.block == 1) {
            add_diagonal(sums, slot.mask, values, x, first_row + base);
        } else if (slot.mask == EVERY_ROW) {
            for (int lane = 0; lane < SLICE_ROWS; lane++)
                sums[lane] = val_fma(
                    values.at[lane * values.step],
                    x[base + column_of(anchors, narrow, wide, columns, lane, lane)], sums[lane]);
        } else {
            for (int rank = 0; slot.mask; slot.mask &= slot.mask - 1, rank++) {
                int lane = __builtin_ctz(slot.mask);
                sums[lane] = val_fma(
                    values.at[rank * values.step],
                    x[base + column_of(anchors, narrow, wide, columns, lane, rank)], sums[lane]);
            }
        }
    }
}

/* Constant arguments give each kind of slice a loop of its own. */
INLINE void add_any_slice(const slices_multiply_args *a, slice_t slice, int64_t first_row,
                          bool varied, val_t *restrict sums)
{
    if (slice.columns == SHIFTED_COLUMNS)
        add_slice(a, slice, first_row, SHIFTED_COLUMNS, varied, sums);
    else if (slice.columns == NARROW_COLUMNS)
        add_slice(a, slice, first_row, NARROW_COLUMNS, varied, sums);
    else
        add_slice(a, slice, first_row, WIDE_COLUMNS, varied, sums);
}

INLINE int64_t part_start(const slices_multiply_args *a, int64_t part)
{
    return ((int64_t)balanced_row(a->a.offsets, a->rows, part, a->count) + SLICE_ROWS - 1) /
           SLICE_ROWS;
}

INLINE void slices_multiply(const slices_multiply_args *a, int64_t part)
{
    spmv_output out = output_of(a->vectors, a->factors);
    for (int64_t index = part_start(a, part), end = part_start(a, part + 1); index < end; index++) {
        slice_t slice = a->layout.slices[index];
        int64_t first_row = index * SLICE_ROWS;
        _Alignas(64) val_t sums[SLICE_ROWS] = {0};
        if (slice.varied)
            add_any_slice(a, slice, first_row, true, sums);
        else
            add_any_slice(a, slice, first_row, false, sums);

        int rows = (int)min64(SLICE_ROWS, a->rows - first_row);
        for (int lane = 0; slice.rows != EVERY_ROW && lane < rows; lane++)
            if (!(slice.rows >> lane & 1))
                sums[lane] = row_product(a->a, a->vectors.x, a->a.offsets[first_row + lane],
                                         a->a.offsets[first_row + lane + 1]);
        for (int lane = 0; lane < rows; lane++)
            store_row(out, first_row + lane, sums[lane]);
    }
}
PARTS_KERNEL(slices_multiply)
