/* Sorting with a thread per entry. Atomics deal the entries to their rows in no fixed order; each
 * then counts those of its row that precede it, by column and input position, so the result is the
 * same on every run. In f64 with 32-bit indices, short rows move 72 bytes per entry.
 *
 * Variants: both. Devices: any. */
#include "formats/sort_gpu_kernels.h"

#include "formats/cursor.h"

#if LAC_VARIANT % 2
typedef struct {
    idx_t column, position;
} order_t;

INLINE order_t order_of(idx_t column, int64_t position)
{
    order_t order = {column, position};
    return order;
}

INLINE idx_t column_of(order_t order)
{
    return order.column;
}

INLINE bool precedes(order_t a, order_t b)
{
    return a.column < b.column || (a.column == b.column && a.position < b.position);
}
#else
typedef int64_t order_t;

INLINE order_t order_of(idx_t column, int64_t position)
{
    return (int64_t)column << 32 | position;
}

INLINE idx_t column_of(order_t order)
{
    return (idx_t)(order >> 32);
}

INLINE bool precedes(order_t a, order_t b)
{
    return a < b;
}
#endif

/* Key and value lie together, so that dealing an entry is one write to a random place. */
typedef struct __attribute__((aligned(RECORD_ALIGNMENT))) {
    order_t order;
    val_t value;
} record_t;

INLINE void put_record(GLOBAL char *records, int64_t slot, order_t order, val_t value)
{
    record_t record = {order, value};
    ((GLOBAL record_t *)records)[slot] = record;
}

INLINE void sort_tiles(const sort_args *a, int64_t tile)
{
    cursor_t row = cursor_on_rows(a->offsets, a->segments);
    cursor_seek(&row, min64(tile * SORT_TILE, a->entries - 1));
    a->tile_rows[tile] = (idx_t)row.segment;
    for (int fact = 0; tile == 0 && fact < SORT_FACTS; fact++)
        a->facts[fact] = 0;
}
MAP_KERNEL(sort_tiles)

INLINE idx_t row_of(const sort_args *a, idx_t k)
{
    idx_t row = a->tile_rows[k / SORT_TILE];
    for (idx_t span = a->tile_rows[k / SORT_TILE + 1] - row + 1; span > 1; span -= span >> 1)
        row += a->offsets[row + (span >> 1)] <= k ? span >> 1 : 0;
    return row;
}

/* A thread takes several entries, so that their trips to memory overlap. */
INLINE void sort_count(const sort_args *a, int64_t item)
{
    int64_t first = item / GROUP_SIZE * GROUP_SIZE * SORT_COUNTED + item % GROUP_SIZE;
    idx_t rows[SORT_COUNTED], arrivals[SORT_COUNTED];
    UNROLL
    for (int i = 0; i < SORT_COUNTED; i++)
        rows[i] = first + i * GROUP_SIZE < a->entries ? a->rows[first + i * GROUP_SIZE] : -1;
    UNROLL
    for (int i = 0; i < SORT_COUNTED; i++)
        arrivals[i] = rows[i] >= 0 ? idx_atomic_add(a->to_offsets + rows[i], 1) : 0;
    UNROLL
    for (int i = 0; i < SORT_COUNTED; i++)
        if (first + i * GROUP_SIZE < a->entries)
            a->arrivals[first + i * GROUP_SIZE] = arrivals[i];
}
MAP_KERNEL(sort_count)

INLINE void sort_measure(const sort_args *a, int64_t row)
{
    idx_t length = a->to_offsets[row + 1] - a->to_offsets[row];
    if (length > SORT_SHORT_ROW)
        idx_atomic_max(a->facts + SORT_LONGEST, length);
    if (row == 0)
        a->facts[SORT_ENTRIES] = a->to_offsets[a->count];
}
MAP_KERNEL(sort_measure)

INLINE void sort_deal(const sort_args *a, int64_t k)
{
    idx_t row = load_once(a->rows + k), arrival = load_once(a->arrivals + k);
    val_t value = val_load_once(a->values + k);
    idx_t column = a->columns ? load_once(a->columns + k) : row_of(a, (idx_t)k);
    if (row >= 0)
        put_record(a->records, a->to_offsets[row] + arrival, order_of(column, k), value);
}
MAP_KERNEL(sort_deal)

/* For entries that are in their rows already. */
INLINE void sort_load(const sort_args *a, int64_t k)
{
    put_record(a->records, k, order_of(a->columns[k], k), a->values[k]);
}
MAP_KERNEL(sort_load)

/* A row's last pass writes the result. */
INLINE void settle(const sort_args *a, record_t record, int64_t slot, bool finished)
{
    if (finished) {
        a->to_columns[slot] = column_of(record.order);
        a->to_values[slot] = record.value;
    } else {
        put_record(a->next_records, slot, record.order, record.value);
    }
}

INLINE void sort_rank(const sort_args *a, int64_t k)
{
    GLOBAL const record_t *records = (GLOBAL const record_t *)a->records;
    record_t own = records[k];
    idx_t row = row_of(a, (idx_t)k), first = a->offsets[row], length = a->offsets[row + 1] - first;
    bool whole = length <= SORT_SHORT_ROW;
    idx_t skipped = whole ? 0 : ((idx_t)k - first) / SORT_FIRST_RUN * SORT_FIRST_RUN;
    int run = (int)(whole ? length : min64(length - skipped, SORT_FIRST_RUN)), rank = 0;
    records += first + skipped;
    for (int i = 0; i < run; i++)
        rank += precedes(records[i].order, own.order);
    settle(a, own, first + skipped + rank, whole);
}
MAP_KERNEL(sort_rank)

INLINE idx_t count_preceding(GLOBAL const record_t *run, idx_t length, order_t order)
{
    idx_t before = 0;
    for (; length > 1; length -= length >> 1)
        before += precedes(run[before + (length >> 1)].order, order) ? length >> 1 : 0;
    return before + precedes(run[before].order, order);
}

INLINE void sort_merge(const sort_args *a, int64_t k)
{
    idx_t row = row_of(a, (idx_t)k), first = a->offsets[row], last = a->offsets[row + 1];
    if (last - first <= max64(a->width, SORT_SHORT_ROW))
        return;
    GLOBAL const record_t *records = (GLOBAL const record_t *)a->records;
    record_t own = records[k];
    int64_t merged = SORT_WAYS * a->width, start = first + ((k - first) & -merged), slot = start;
    for (int64_t end = min64(start + merged, last); start < end; start += a->width) {
        idx_t length = (idx_t)min64(a->width, end - start);
        slot += k >= start && k < start + length
                    ? k - start
                    : count_preceding(records + start, length, own.order);
    }
    settle(a, own, slot, last - first <= merged);
}
MAP_KERNEL(sort_merge)

/* As lower_bound, for a key that is likely near position `guess` of the range. */
INLINE idx_t search_near(GLOBAL const idx_t *sorted, idx_t first, idx_t last, idx_t guess,
                         idx_t key)
{
    idx_t found = sorted[guess];
    if (found == key)
        return guess;
    bool up = found < key;
    for (int64_t leap = 2; up ? guess + leap < last : guess - leap >= first; leap *= 4) {
        idx_t next = (idx_t)(up ? guess + leap : guess - leap);
        if ((sorted[next] < key) != up)
            return up ? lower_bound(sorted, guess + 1, next, key)
                      : lower_bound(sorted, next + 1, guess, key);
        guess = next;
    }
    return up ? lower_bound(sorted, guess + 1, last, key) : lower_bound(sorted, first, guess, key);
}

/* A symmetric pattern is its own transpose's, so entry (i, j) only has to find (j, i). Where rows
 * are alike, that is as far from its row's end as (i, j) is from its row's start. Where a sample
 * finds them long and unlike, a counter per row gives the guess instead: entries start roughly in
 * order, so row j is asked for its entries roughly in order too. */
INLINE void sort_mirror(const sort_args *a, int64_t item)
{
    if (a->facts[SORT_UNSYMMETRIC])
        return;
    idx_t k = (idx_t)(item * a->step), column = a->rows[k];
    idx_t first = a->offsets[column], last = a->offsets[column + 1], row = row_of(a, k);
    idx_t twin = last - 1 - (k - a->offsets[row]);
    bool counted = a->arrivals && a->facts[SORT_LONG_SEARCHES] > SORT_SAMPLES / 2;
    bool searched = counted || twin < first || a->rows[twin] != row;
    if (counted) {
        twin = idx_atomic_add(a->arrivals + column, 1);
        twin = twin < last - first ? search_near(a->rows, first, last, first + twin, row) : last;
    } else if (searched) {
        twin = lower_bound(a->rows, first, last, row);
        if (a->step > 1 && last - first > SORT_SHORT_ROW)
            idx_atomic_add(a->facts + SORT_LONG_SEARCHES, 1);
    }
    if (searched && (twin == last || a->rows[twin] != row)) {
        idx_atomic_max(a->facts + SORT_UNSYMMETRIC, 1);
        return;
    }
    a->to_columns[k] = column;
    a->to_values[k] = a->values[twin];
}
MAP_KERNEL(sort_mirror)
