/* SpMV on the sliced layout, with a thread to a row. Variants: value. Devices: any. */
#define GROUPS_PER_UNIT (LAC_VARIANT < 6 ? 6 : 4)
#include "gpu/kernels/spmv_sliced_kernels.h"

#include "gpu/kernels/prefetch.h"

/* Aligned, so that a batch takes two 16-byte loads. */
typedef struct __attribute__((aligned(16))) {
    slot_t slots[SLOT_BATCH];
} slot_batch;

typedef struct __attribute__((aligned(16))) {
    val_t values[SLOT_BATCH];
} value_batch;

/* Every load of a batch is under way before the first is used. */
INLINE val_t row_sum(const spmv_sliced_args *a, slice_t slice, int64_t row, int columns,
                     bool varied)
{
    GLOBAL const slot_batch *batches =
        (GLOBAL const slot_batch *)a->layout.slots + slice.first_batch;
    GLOBAL const value_batch *alike =
        (GLOBAL const value_batch *)a->layout.slot_values + slice.first_batch;
    GLOBAL const val_t *values = a->layout.values + slice.first_value;
    GLOBAL const uint16_t *narrow = a->layout.narrow + slice.first_column;
    GLOBAL const int32_t *wide = a->layout.wide + slice.first_column;
    int lane = (int)(row % SLICE_ROWS), done = 0;
    int32_t anchor = columns == SHIFTED_COLUMNS ? anchor_of(row, slice.block) : 0;
    val_t sum = val_zero();

    for (int b = 0; b * SLOT_BATCH < slice.slots; b++) {
        slot_batch batch = batches[b];
        value_batch factors;
        if (!varied)
            factors = alike[b];
        bool present[SLOT_BATCH];
        int32_t column[SLOT_BATCH];
        val_t x[SLOT_BATCH];
        UNROLL
        for (int i = 0; i < SLOT_BATCH; i++) {
            slot_t slot = batch.slots[i];
            int place = done + rank_in(slot.mask, lane);
            done += count_bits(slot.mask);
            present[i] = slot.mask & 1U << lane;
            if (columns == WIDE_COLUMNS)
                column[i] = present[i] ? load_once(&wide[place]) : 0;
            else if (columns == NARROW_COLUMNS)
                column[i] = present[i] ? load_once(&narrow[place]) : 0;
            else
                column[i] = anchor;
            if (varied)
                factors.values[i] = present[i] ? val_load_once(&values[place]) : val_zero();
        }
        UNROLL
        for (int i = 0; i < SLOT_BATCH; i++) {
            int32_t base = columns == WIDE_COLUMNS ? 0 : batch.slots[i].base;
            x[i] = present[i] ? a->vectors.x[base + column[i]] : val_zero();
        }
        UNROLL
        for (int i = 0; i < SLOT_BATCH; i++)
            if (varied || present[i])
                sum = val_fma(factors.values[i], x[i], sum);
    }
    return sum;
}

/* Constant arguments give each kind of slice a loop of its own. */
INLINE val_t any_row_sum(const spmv_sliced_args *a, slice_t slice, int64_t row, bool varied)
{
    if (slice.columns == SHIFTED_COLUMNS)
        return row_sum(a, slice, row, SHIFTED_COLUMNS, varied);
    if (slice.columns == NARROW_COLUMNS)
        return row_sum(a, slice, row, NARROW_COLUMNS, varied);
    return row_sum(a, slice, row, WIDE_COLUMNS, varied);
}

/* A warp reads its slice, then its slots, then x, each waiting for the one before. So it fetches
 * those into the cache for a warp that starts later, taking that one's slice to be like its own. */
INLINE void prefetch_later_slice(const spmv_sliced_args *a, slice_t slice, int64_t row)
{
    enum { AHEAD = 12000 }; /* slices: about twice those that a large card runs at once */
    int lane = (int)(row % SLICE_ROWS), batches = (slice.slots + SLOT_BATCH - 1) / SLOT_BATCH;
    int64_t slot = first_slot(slice) + ((int64_t)AHEAD * batches + lane) * SLOT_BATCH;
    if (row + AHEAD * SLICE_ROWS >= a->count)
        return;
    if (lane == 0)
        prefetch_sector(&a->layout.slices[row / SLICE_ROWS + AHEAD]);
    if (lane < batches)
        prefetch_sector(&a->layout.slots[slot]);
    if (lane < batches && !slice.varied)
        prefetch_sector(&a->layout.slot_values[slot]);
    if (lane % 4 == 0)
        prefetch_sector(&a->vectors.x[row + AHEAD * SLICE_ROWS]);
}

INLINE void spmv_sliced(const spmv_sliced_args *a, int64_t row)
{
    slice_t slice = a->layout.slices[row / SLICE_ROWS];
    prefetch_later_slice(a, slice, row);
    val_t sum = slice.varied ? any_row_sum(a, slice, row, true) : any_row_sum(a, slice, row, false);
    if (slice.rows >> row % SLICE_ROWS & 1)
        store_row(output_of(a->vectors, a->factors), row, sum);
}
MAP_KERNEL(spmv_sliced)
