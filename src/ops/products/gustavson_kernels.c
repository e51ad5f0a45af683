/* The values of a product whose pattern is known, row by row. Variants: both. Devices: cpu. */
#include "ops/products/gustavson_kernels.h"

#include <string.h>

/* Products on their way to the ring. */
typedef struct {
    val_t products[QUEUE + STRIDE];
    int32_t places[QUEUE + STRIDE];
} product_queue;

/* Appends `count` entries of B from q on, times *factors. Each of `twins` further rows of `length`
 * with the same columns is added with the next factor. */
INLINE void enqueue(const gustavson_values_args *args, product_queue *restrict queue, int64_t at,
                    int64_t q, int64_t count, const val_t *factors, int64_t twins, int64_t length)
{
    const idx_t *columns = args->m.b.columns + q;
    const val_t *values = args->m.b.values + q;
    val_t *products = queue->products + at, factor = factors[0];
    int32_t mask = (int32_t)(args->ring - 1);
#pragma omp simd
    for (int64_t i = 0; i < count; i++) {
        queue->places[at + i] = (int32_t)(columns[i] & mask);
        products[i] = val_mul(factor, values[i]);
    }
    for (int64_t twin = 1; twin <= twins; twin++) {
        factor = factors[twin];
#pragma omp simd
        for (int64_t i = 0; i < count; i++)
            products[i] = val_fma(factor, values[twin * length + i], products[i]);
    }
}

INLINE void flush(product_queue *queue, int64_t count, val_t *sums, int64_t ring)
{
    for (int i = 0; i < BATCH; i++) {
        queue->places[count + i] = (int32_t)ring + i;
        queue->products[count + i] = val_zero();
    }
    for (int64_t first = 0; first < count; first += BATCH) {
        int32_t places[BATCH];
        for (int i = 0; i < BATCH; i++)
            places[i] = queue->places[first + i];
        for (int i = 0; i < BATCH; i++)
            sums[places[i]] = val_add(sums[places[i]], queue->products[first + i]);
    }
}

/* Adds `factor` times entries [q, last) of B straight to the ring. */
INLINE void scatter(csr_arrays b, int64_t q, int64_t last, val_t factor, val_t *sums, int64_t mask)
{
    for (; q + BATCH <= last; q += BATCH) {
        int64_t places[BATCH];
        for (int i = 0; i < BATCH; i++)
            places[i] = b.columns[q + i] & mask;
        for (int i = 0; i < BATCH; i++)
            sums[places[i]] = val_fma(factor, b.values[q + i], sums[places[i]]);
    }
    for (; q < last; q++)
        sums[b.columns[q] & mask] = val_fma(factor, b.values[q], sums[b.columns[q] & mask]);
}

/* The entries after p of the row that starts at `first` which are its twins. */
INLINE idx_t count_twins(const gustavson_values_args *args, idx_t first, idx_t p, idx_t end)
{
    idx_t twins = 0;
    while (p + twins + 1 < end && is_twin(args->m.a.columns, args->shifts, first, p + twins + 1))
        twins++;
    return twins;
}

/* For a row whose columns span less than the ring, in which column j has place j mod ring. */
INLINE void sum_in_ring(const gustavson_values_args *args, val_t *sums, val_t alpha, int64_t row)
{
    stage_arrays m = args->m;
    product_queue queue;
    int64_t queued = 0, mask = args->ring - 1;
    for (idx_t first = m.a.offsets[row], end = m.a.offsets[row + 1], p = first; p < end; p++) {
        int64_t q = m.b.offsets[m.a.columns[p]], last = m.b.offsets[m.a.columns[p] + 1];
        idx_t ahead = row_ahead(m.a.columns, m.b.offsets, args->sizes, p);
        __builtin_prefetch(m.b.columns + ahead);
        __builtin_prefetch(m.b.values + ahead);
        int64_t length = last - q;
        int64_t twins = args->sizes.tiny_rows ? 0 : count_twins(args, first, p, end);
        if (args->sizes.tiny_rows || (length > 4 * STRIDE && !twins)) {
            scatter(m.b, q, last, m.a.values[p], sums, mask);
            continue;
        }
        for (; q < last; q += STRIDE) {
            if (q + twins * length + STRIDE <= args->sizes.b_entries)
                enqueue(args, &queue, queued, q, STRIDE, m.a.values + p, twins, length);
            else
                enqueue(args, &queue, queued, q, min64(last - q, STRIDE), m.a.values + p, twins,
                        length);
            queued += min64(last - q, STRIDE);
            if (queued > QUEUE - BATCH) {
                flush(&queue, queued, sums, args->ring);
                queued = 0;
            }
        }
        p += (idx_t)twins;
    }
    if (queued)
        flush(&queue, queued, sums, args->ring);

    int64_t k = m.c.offsets[row], last = m.c.offsets[row + 1];
    for (; k + BATCH <= last; k += BATCH) {
        int64_t places[BATCH];
        for (int i = 0; i < BATCH; i++)
            places[i] = m.c.columns[k + i] & mask;
        for (int i = 0; i < BATCH; i++) {
            m.values[k + i] = val_mul(alpha, sums[places[i]]);
            sums[places[i]] = val_zero();
        }
    }
    for (; k < last; k++) {
        m.values[k] = val_mul(alpha, sums[m.c.columns[k] & mask]);
        sums[m.c.columns[k] & mask] = val_zero();
    }
}

/* Rows that are alike send their products to the same slots, so each can take a SIMD lane. */
enum { LANES = 4, MOST_PLACES = 1024, MOST_SLOTS = 8192 };

typedef struct {
    val_t sums[MOST_PLACES][LANES];
    uint16_t slots[MOST_SLOTS + 1];
} like_rows;

/* Lists the place in the row of each product that is no twin's, unless they are too many. The ring
 * serves as the map from columns to places. */
INLINE bool find_slots(const gustavson_values_args *args, val_t *ring, int64_t row, uint16_t *slots)
{
    stage_arrays m = args->m;
    const idx_t *columns = m.c.columns + m.c.offsets[row];
    int64_t places = m.c.offsets[row + 1] - m.c.offsets[row], mask = args->ring - 1, count = 0;
    if (places > MOST_PLACES)
        return false;
    for (int64_t i = 0; i < places; i++)
        ring[columns[i] & mask] = val_make((real_t)i, 0);
    for (idx_t first = m.a.offsets[row], end = m.a.offsets[row + 1], p = first; p < end; p++) {
        int64_t q = m.b.offsets[m.a.columns[p]], length = m.b.offsets[m.a.columns[p] + 1] - q;
        for (int64_t j = 0; j < length && count + length <= MOST_SLOTS; j++)
            slots[count + j] = (uint16_t)val_re(ring[m.b.columns[q + j] & mask]);
        count += length;
        p += count_twins(args, first, p, end);
    }
    for (int64_t i = 0; i < places; i++)
        ring[columns[i] & mask] = val_zero();
    return count <= MOST_SLOTS;
}

/* sums[slots[j]][lane] += the sum over t <= twins of factors[t][lane] times value j of row t, whose
 * copy for a lane starts at values[lane] + t length. */
INLINE void add_in_lanes(like_rows *restrict like, const uint16_t *slots,
                         const val_t *const *factors, const val_t *const *values, int64_t length,
                         int twins, bool shared)
{
    val_t scale[3][LANES];
    for (int t = 0; t <= twins; t++)
        for (int lane = 0; lane < LANES; lane++)
            scale[t][lane] = factors[lane][t];
    int64_t next = slots[0];
    for (int64_t j = 0; j < length; j++) {
        val_t *sums = like->sums[next], own[LANES];
        next = slots[j + 1];
        for (int lane = 0; lane < LANES; lane++)
            own[lane] = sums[lane];
        for (int t = 0; t <= twins; t++)
            for (int lane = 0; lane < LANES; lane++)
                own[lane] =
                    val_fma(scale[t][lane], values[shared ? 0 : lane][t * length + j], own[lane]);
        for (int lane = 0; lane < LANES; lane++)
            sums[lane] = own[lane];
    }
}

/* Rows [row, row + count), up to LANES of them. If `shared`, they select the same rows of B. */
INLINE void sum_in_lanes(const gustavson_values_args *args, like_rows *like, val_t alpha,
                         int64_t row, int64_t count, bool shared)
{
    stage_arrays m = args->m;
    idx_t first = m.a.offsets[row], end = m.a.offsets[row + 1];
    int64_t places = m.c.offsets[row + 1] - m.c.offsets[row], steps[LANES];
    const uint16_t *slots = like->slots;
    memset(like->sums, 0, (size_t)places * sizeof like->sums[0]);
    for (int lane = 0; lane < LANES; lane++)
        steps[lane] = min64(lane, count - 1);
    for (idx_t p = first; p < end;) {
        int64_t q = m.b.offsets[m.a.columns[p]], length = m.b.offsets[m.a.columns[p] + 1] - q;
        for (idx_t left = 1 + count_twins(args, first, p, end); left > 0;) {
            const val_t *factors[LANES], *values[LANES];
            for (int lane = 0; lane < LANES; lane++) {
                factors[lane] = m.a.values + p + steps[lane] * (end - first);
                values[lane] = m.b.values + q + (shared ? 0 : steps[lane] * length);
            }
            idx_t taken = shared && left >= 3 ? 3 : shared && left == 2 ? 2 : 1;
            if (taken == 3)
                add_in_lanes(like, slots, factors, values, length, 2, shared);
            else if (taken == 2)
                add_in_lanes(like, slots, factors, values, length, 1, shared);
            else
                add_in_lanes(like, slots, factors, values, length, 0, shared);
            left -= taken;
            p += taken;
            q += taken * length;
        }
        slots += length;
    }
    for (int64_t lane = 0; lane < count; lane++) {
        val_t *values = m.values + m.c.offsets[row] + lane * places;
        for (int64_t i = 0; i < places; i++)
            values[i] = val_mul(alpha, like->sums[i][lane]);
    }
}

/* The end of the like rows from `row` on. They all select the same rows of B, or each those that
 * follow the ones of the row before. */
INLINE int64_t end_of_run(const gustavson_values_args *args, int64_t row, int64_t last,
                          bool *shared)
{
    csr_arrays a = args->m.a;
    int64_t end = row + 1;
    if (end == last || args->row_shifts[end] == UNLIKE)
        return end;
    size_t bytes = (size_t)(a.offsets[end] - a.offsets[row]) * sizeof(idx_t);
    *shared = args->row_shifts[end] == 0;
    while (end < last && args->row_shifts[end] != UNLIKE &&
           (args->row_shifts[end] == 0) == *shared &&
           (!*shared || !memcmp(a.columns + a.offsets[row], a.columns + a.offsets[end], bytes)))
        end++;
    return end;
}

/* For any other row: each product looks its place up. */
INLINE void sum_in_place(stage_arrays m, val_t alpha, int64_t row)
{
    idx_t first = m.c.offsets[row], last = m.c.offsets[row + 1];
    for (idx_t k = first; k < last; k++)
        m.values[k] = val_zero();
    for (idx_t p = m.a.offsets[row]; p < m.a.offsets[row + 1]; p++) {
        for (idx_t q = m.b.offsets[m.a.columns[p]]; q < m.b.offsets[m.a.columns[p] + 1]; q++) {
            idx_t k = first;
            for (idx_t left = last - first; left > 1; left -= left / 2)
                k += m.c.columns[k + left / 2] <= m.b.columns[q] ? left / 2 : 0;
            m.values[k] = val_fma(m.a.values[p], m.b.values[q], m.values[k]);
        }
    }
    for (idx_t k = first; k < last; k++)
        m.values[k] = val_mul(alpha, m.values[k]);
}

/* Sums the run of like rows from `row` on, or that row alone. Returns the next row. */
INLINE int64_t sum_run(const gustavson_values_args *args, val_t *ring, like_rows *like, val_t alpha,
                       int64_t row, int64_t last)
{
    csr_pattern c = args->m.c;
    if (c.offsets[row] == c.offsets[row + 1])
        return row + 1;
    if (c.columns[c.offsets[row + 1] - 1] - c.columns[c.offsets[row]] >= args->ring) {
        sum_in_place(args->m, alpha, row);
        return row + 1;
    }
    bool shared = false;
    int64_t end = end_of_run(args, row, last, &shared);
    if (end - row < (shared ? 3 : 6) || !find_slots(args, ring, row, like->slots)) {
        for (; row < end; row++)
            sum_in_ring(args, ring, alpha, row);
    }
    for (; row < end; row += LANES) {
        if (shared)
            sum_in_lanes(args, like, alpha, row, min64(end - row, LANES), true);
        else
            sum_in_lanes(args, like, alpha, row, min64(end - row, LANES), false);
    }
    return end;
}

INLINE void gustavson_values(const gustavson_values_args *given, int64_t part)
{
    const gustavson_values_args args = *given;
    val_t alpha = val_of_scalar(args.m.alpha_at, args.alpha);
    val_t *ring = args.sums + part * (args.ring + RING_PADDING);
    _Alignas(64) like_rows like;
    for (int64_t stretch = part, row = 0, last = 0;
         take_chunk(args.taken, args.chunks, part, &stretch, &row, &last);)
        while (row < last)
            row = sum_run(&args, ring, &like, alpha, row, last);
}
PARTS_KERNEL(gustavson_values)
