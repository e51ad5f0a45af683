/* A group loads its tile in one go, puts the products into shared memory and adds them up by rows.
 * Moves a value and 2 bytes per entry where columns lie close together, else a value and an index.
 * Variants: both. Devices: any. */
#define GROUPS_PER_UNIT (LAC_VARIANT < 6 ? 6 : 4)
#include "gpu/kernels/spmv_tiled_kernels.h"

enum {
    PER_THREAD = THREAD_ENTRIES(sizeof(val_t)),
    TILE_LENGTH = PER_THREAD * GROUP_SIZE,
};

INLINE void tile_describe(const tile_pattern_args *a, int64_t index)
{
    int64_t first = index * TILE_LENGTH, last = min64(first + TILE_LENGTH, a->entries);
    idx_t row = lower_bound(a->a.offsets, 0, (idx_t)a->rows, (idx_t)first), end = (idx_t)a->rows;
    if (index + 1 < a->count)
        end = lower_bound(a->a.offsets, row, end, (idx_t)last);

    /* The window of near columns is centred on the middle of a row from the middle of the tile. */
    int64_t middle = (first + last) / 2, centre = row + (end - row) / 2;
    if (end - row > 1 && a->a.offsets[centre] < a->a.offsets[centre + 1])
        middle = ((int64_t)a->a.offsets[centre] + a->a.offsets[centre + 1]) / 2;
    tile_t tile = {row, end - row, max64(a->a.columns[middle] - FAR_COLUMN / 2, 0)};
    a->tiles[index] = tile;
    idx_atomic_max(&a->figures[TILE_MOST_ROWS], end - row);
}
MAP_KERNEL(tile_describe)

INLINE void tile_mark(const tile_pattern_args *a, int64_t run)
{
    tile_t tile = a->tiles[run / GROUP_SIZE];
    idx_t row = (idx_t)tile.first_row, last = (idx_t)(tile.first_row + tile.rows);
    uint32_t ends = 0;
    for (int64_t first = run * PER_THREAD, k = first; k < min64(first + PER_THREAD, a->entries);) {
        row = lower_bound(a->a.offsets, row, last, (idx_t)k + 1);
        k = a->a.offsets[row];
        ends |= k - first <= PER_THREAD ? 1U << (k - 1 - first) : 0;
    }
    a->ends[run] = (uint8_t)ends;
}
MAP_KERNEL(tile_mark)

INLINE void tile_compress(const tile_pattern_args *a, int64_t k)
{
    enum { SAMPLE = 1021 };
    int64_t offset = a->a.columns[k] - a->tiles[k / TILE_LENGTH].base;
    bool near = offset >= 0 && offset < FAR_COLUMN;
    a->near[k] = (uint16_t)(near ? offset : FAR_COLUMN);
    if (!near && k % SAMPLE == 0)
        idx_atomic_add(&a->figures[TILE_FAR_COLUMNS], SAMPLE);
}
MAP_KERNEL(tile_compress)

/* A gap after every 16 products keeps the threads' runs off each other's banks. */
typedef struct {
    val_t products[TILE_LENGTH + TILE_LENGTH / 16];
    val_t rests[GROUP_SIZE]; /* of each run, the sum after its last end of a row */
} tile_shared;

INLINE int spread(int i)
{
    return i + (i >> 4);
}

INLINE void multiply_entries(const spmv_tiled_args *a, int64_t first, int length, int64_t base,
                             bool compressed, LOCAL tile_shared *shared)
{
    GLOBAL const idx_t *columns = a->a.columns + first + thread_id();
    GLOBAL const val_t *entries = a->a.values + first + thread_id();
    GLOBAL const uint16_t *near = compressed ? a->near + first + thread_id() : a->near;
    int left = length - thread_id();
    idx_t column[PER_THREAD];
    val_t values[PER_THREAD];
    UNROLL
    for (int i = 0; i < PER_THREAD; i++) {
        int k = i * GROUP_SIZE;
        column[i] = k >= left    ? 0
                    : compressed ? (idx_t)load_once(&near[k])
                                 : load_once(&columns[k]);
    }
    UNROLL
    for (int i = 0; i < PER_THREAD; i++)
        values[i] = i * GROUP_SIZE < left ? val_load_once(&entries[i * GROUP_SIZE]) : val_zero();
    UNROLL
    for (int i = 0; i < PER_THREAD && compressed; i++)
        column[i] = column[i] == FAR_COLUMN ? columns[i * GROUP_SIZE] : column[i] + (idx_t)base;
    UNROLL
    for (int i = 0; i < PER_THREAD; i++)
        values[i] = val_mul(values[i], a->vectors.x[column[i]]);
    UNROLL
    for (int i = 0; i < PER_THREAD; i++)
        shared->products[spread(i * GROUP_SIZE + thread_id())] = values[i];
}

/* Leaves at each end of a row the sum of the products that the thread's run has of it. */
INLINE void sum_run(uint32_t ends, LOCAL tile_shared *shared)
{
    LOCAL val_t *run = &shared->products[spread(thread_id() * PER_THREAD)];
    val_t sum = val_zero();
    UNROLL
    for (int i = 0; i < PER_THREAD; i++) {
        sum = val_add(sum, run[i]);
        if (ends >> i & 1) {
            run[i] = sum;
            sum = val_zero();
        }
    }
    shared->rests[thread_id()] = sum;
}

/* The products [first, last) of the tile's row `slot`, counting the tail before its rows as 0. The
 * end lies past the tile if the row does. */
typedef struct {
    int first, last;
} span_t;

INLINE span_t span_of(const spmv_tiled_args *a, tile_t tile, int64_t slot, int64_t first)
{
    GLOBAL const idx_t *offsets = a->a.offsets + tile.first_row + slot;
    span_t span = {0, 0};
    if (slot <= tile.rows) {
        span.first = slot ? (int)(offsets[-1] - first) : 0;
        span.last = (int)min64(offsets[0] - first, TILE_LENGTH + 1);
    }
    return span;
}

INLINE val_t sum_span(span_t span, LOCAL const tile_shared *shared)
{
    val_t sum = val_zero();
    if (span.first == span.last)
        return sum;
    for (int run = span.first / PER_THREAD; run < (span.last - 1) / PER_THREAD; run++)
        sum = val_add(sum, shared->rests[run]);
    return span.last > TILE_LENGTH ? sum : val_add(sum, shared->products[spread(span.last - 1)]);
}

INLINE void spmv_tiled(const spmv_tiled_args *a, LOCAL tile_shared *shared)
{
    int64_t first = group_id() * TILE_LENGTH;
    int length = (int)min64(a->entries - first, TILE_LENGTH);
    tile_t tile = a->tiles[group_id()];
    uint32_t ends = a->ends[group_id() * GROUP_SIZE + thread_id()];
    if (a->near)
        multiply_entries(a, first, length, tile.base, true, shared);
    else
        multiply_entries(a, first, length, 0, false, shared);
    span_t next = span_of(a, tile, thread_id(), first);
    group_barrier();
    sum_run(ends, shared);
    group_barrier();

    for (int64_t slot = thread_id(); slot <= tile.rows; slot += GROUP_SIZE) {
        span_t span = next;
        next = span_of(a, tile, slot + GROUP_SIZE, first);
        val_t sum = sum_span(span, shared);
        if (slot == 0)
            a->tails[group_id()] = sum;
        else
            store_row(output_of(a->vectors, a->factors), tile.first_row + slot - 1, sum);
    }
}
GROUP_KERNEL(spmv_tiled, GROUP_SIZE, tile_shared)

INLINE void spmv_tails(const spmv_tails_args *a, int64_t index)
{
    tile_t tile = a->tiles[index];
    int64_t row = tile.first_row + tile.rows - 1;
    int64_t end = tile.rows ? ((int64_t)a->a.offsets[row + 1] + TILE_LENGTH - 1) / TILE_LENGTH : 0;
    val_t sum = val_zero();
    for (int64_t later = index + 1; later < end; later++)
        sum = val_add(sum, a->tails[later]);
    spmv_output out = output_of(a->vectors, a->factors);
    if (index + 1 < end)
        out.y[row] = val_fma(out.alpha, sum, out.y[row]);
}
MAP_KERNEL(spmv_tails)
