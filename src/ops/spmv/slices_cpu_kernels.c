/* SpMV on the sliced layout, a slice's rows being the lanes of its vectors.
 * Variants: both. Devices: cpu. */
#include "ops/spmv/slices_cpu_kernels.h"

#define EVERY_ROW 0xffffffffU

INLINE void prefetch_slot(const val_t *values)
{
    for (size_t byte = 0; byte < SLICE_ROWS * sizeof(val_t); byte += 64)
        __builtin_prefetch((const char *)(values + PREFETCH) + byte);
}

/* sums[lane] += values[lane * step] x[lane] in the lanes of `mask`; the others are read, not used.
 */
INLINE void add_lanes_of(uint32_t mask, const val_t *values, int step, const val_t *x,
                         val_t *restrict sums)
{
    /* A table as wide as the values vectorises; a shift by the lane does not. */
    static const real_bits_t bits[SLICE_ROWS] = {
        0x1,       0x2,       0x4,       0x8,       0x10,       0x20,       0x40,       0x80,
        0x100,     0x200,     0x400,     0x800,     0x1000,     0x2000,     0x4000,     0x8000,
        0x10000,   0x20000,   0x40000,   0x80000,   0x100000,   0x200000,   0x400000,   0x800000,
        0x1000000, 0x2000000, 0x4000000, 0x8000000, 0x10000000, 0x20000000, 0x40000000, 0x80000000};
    for (int lane = 0; lane < SLICE_ROWS; lane++) {
        val_t sum = val_fma(values[lane * step], x[lane], sums[lane]);
        sums[lane] = mask == EVERY_ROW || mask & bits[lane] ? sum : sums[lane];
    }
}

/* A shifted slot is a piece of a diagonal, so x is contiguous, and so are the values of each run
 * of rows: plain vector arithmetic, wherever a whole vector lies inside the arrays. */
INLINE void add_diagonals(const slices_multiply_args *a, slice_t slice, int64_t first_row,
                          bool varied, val_t *restrict result)
{
    val_t sums[SLICE_ROWS] = {0};
    const val_t *values = &a->layout.values[slice.first_value];
    for (int64_t s = first_slot(slice); s < first_slot(slice) + slice.slots; s++) {
        slot_t slot = a->layout.slots[s];
        const val_t *x = &a->vectors.x[first_row + slot.base];
        if (varied)
            prefetch_slot(values);
        else
            values = &a->layout.slot_values[s];
        if (slot.mask == EVERY_ROW) {
            add_lanes_of(EVERY_ROW, values, varied, x, sums);
            values += SLICE_ROWS;
            continue;
        }
        while (slot.mask) {
            uint32_t run = varied ? slot.mask & ~(slot.mask + (slot.mask & -slot.mask)) : slot.mask;
            add_lanes_of(run, varied ? values - __builtin_ctz(run) : values, varied, x, sums);
            values += count_bits(run);
            slot.mask ^= run;
        }
    }
    for (int lane = 0; lane < SLICE_ROWS; lane++)
        result[lane] = sums[lane];
}

INLINE bool diagonals_lie_inside(const slices_multiply_args *a, slice_t slice, int64_t first_row)
{
    const slot_t *slots = &a->layout.slots[first_slot(slice)];
    return slice.slots > 0 && first_row + slots[0].base >= 0 &&
           first_row + slots[slice.slots - 1].base + SLICE_ROWS <= a->cols &&
           slice.first_value >= SLICE_ROWS &&
           slice.first_value + SLICE_ROWS * ((int64_t)slice.slots + 1) <= a->a.offsets[a->rows];
}

/* Where a slice's columns come from; `kind` says which of the three arrays. */
typedef struct {
    int kind;
    const int32_t *anchors, *wide;
    const uint16_t *narrow;
} column_source;

/* Adds the slice's entry k, which is in row `lane`. */
INLINE void add_entry(column_source from, slot_t slot, int lane, int64_t k, val_t value,
                      const val_t *x, val_t *restrict sums)
{
    int64_t column = from.kind == WIDE_COLUMNS     ? from.wide[k]
                     : from.kind == NARROW_COLUMNS ? (int64_t)slot.base + from.narrow[k]
                                                   : (int64_t)slot.base + from.anchors[lane];
    sums[lane] = val_fma(value, x[column], sums[lane]);
}

/* Entry by entry, for any slice. */
INLINE void add_entries(const slices_multiply_args *a, slice_t slice, int64_t first_row, int kind,
                        bool varied, val_t *restrict sums)
{
    int32_t anchors[SLICE_ROWS], anchor = anchor_of(first_row, slice.block);
    for (int lane = 0; lane < SLICE_ROWS && kind == SHIFTED_COLUMNS; lane++)
        anchors[lane] = anchor += first_row + lane == anchor + slice.block ? slice.block : 0;
    for (int lane = 0; lane < SLICE_ROWS; lane++)
        sums[lane] = val_zero();
    column_source from = {kind, anchors,
                          a->layout.wide + (kind == WIDE_COLUMNS ? slice.first_column : 0),
                          a->layout.narrow + (kind == NARROW_COLUMNS ? slice.first_column : 0)};
    const val_t *x = a->vectors.x, *values = &a->layout.values[slice.first_value];

    for (int64_t s = first_slot(slice), k = 0; s < first_slot(slice) + slice.slots; s++) {
        slot_t slot = a->layout.slots[s];
        val_t alike = varied ? val_zero() : a->layout.slot_values[s];
        if (varied)
            prefetch_slot(&values[k]);
        if (kind == NARROW_COLUMNS)
            __builtin_prefetch(&from.narrow[k + PREFETCH]);
        if (slot.mask == EVERY_ROW) {
            for (int lane = 0; lane < SLICE_ROWS; lane++, k++)
                add_entry(from, slot, lane, k, varied ? values[k] : alike, x, sums);
            continue;
        }
        for (uint32_t left = slot.mask; left; left &= left - 1, k++)
            add_entry(from, slot, __builtin_ctz(left), k, varied ? values[k] : alike, x, sums);
    }
}

/* Constant arguments give each kind of slice a loop of its own. */
INLINE void sum_slice(const slices_multiply_args *a, slice_t slice, int64_t first_row, bool varied,
                      val_t *restrict sums)
{
    if (slice.block == 1 && !(varied && slice.ragged) && diagonals_lie_inside(a, slice, first_row))
        add_diagonals(a, slice, first_row, varied, sums);
    else if (slice.columns == SHIFTED_COLUMNS)
        add_entries(a, slice, first_row, SHIFTED_COLUMNS, varied, sums);
    else if (slice.columns == NARROW_COLUMNS)
        add_entries(a, slice, first_row, NARROW_COLUMNS, varied, sums);
    else
        add_entries(a, slice, first_row, WIDE_COLUMNS, varied, sums);
}

INLINE int64_t part_start(const slices_multiply_args *a, int64_t part)
{
    int64_t row = balanced_row(a->a.offsets, a->rows, part, a->count);
    return (row + SLICE_ROWS - 1) / SLICE_ROWS;
}

INLINE void slices_multiply(const slices_multiply_args *a, int64_t part)
{
    spmv_output out = output_of(a->vectors, a->factors);
    for (int64_t index = part_start(a, part), end = part_start(a, part + 1); index < end; index++) {
        slice_t slice = a->layout.slices[index];
        int64_t first_row = index * SLICE_ROWS;
        _Alignas(64) val_t sums[SLICE_ROWS];
        if (slice.varied)
            sum_slice(a, slice, first_row, true, sums);
        else
            sum_slice(a, slice, first_row, false, sums);

        int rows = (int)min64(SLICE_ROWS, a->rows - first_row);
        for (int lane = 0; slice.rows != EVERY_ROW && lane < rows; lane++)
            if (!(slice.rows >> lane & 1))
                sums[lane] = row_product(a->a, a->vectors.x, a->a.offsets[first_row + lane],
                                         a->a.offsets[first_row + lane + 1], true);
        for (int lane = 0; lane < rows; lane++)
            store_row(out, first_row + lane, sums[lane]);
    }
}
PARTS_KERNEL(slices_multiply)
