/* The values of a product whose pattern is known. Variants: both. Devices: any.
 *
 * Sums are kept in shared memory. One row of B never meets itself there, so with a barrier after
 * each, no atomics are needed and every sum has the order of A's row. Groups are single warps,
 * whose barriers cost next to nothing. */
#include "gpu/kernels/spgemm_values_kernels.h"

/* The sum of the values of all earlier threads, and of all threads. */
INLINE uint32_t warp_scan(uint32_t value, uint32_t *total, LOCAL uint32_t *scratch)
{
    uint32_t before = 0;
#ifdef HAS_SHUFFLE
    (void)scratch;
    *total = value;
    UNROLL
    for (int mask = 1; mask < WARP; mask *= 2) {
        uint32_t other = shuffle_word(*total, mask);
        before += thread_id() & mask ? other : 0;
        *total += other;
    }
#else
    scratch[thread_id()] = value;
    group_barrier();
    *total = 0;
    for (int i = 0; i < WARP; i++) {
        before += i < thread_id() ? scratch[i] : 0;
        *total += scratch[i];
    }
#endif
    return before;
}

/* An entry of A with the part of its row of B that falls in the tile. The product with number x in
 * its batch takes entry origin + x of B, and goes to one of the places [first, last). */
typedef struct {
    val_t factor;
    idx_t origin;
    uint16_t first, last;
} tile_source;

typedef struct {
    val_t sums[TILE_CAPACITY];
    tile_source sources[WARP];
    idx_t columns[TILE_CAPACITY];
    uint32_t heads[TILE_CAPACITY + 2]; /* a bit for each product that is its source's first */
    uint32_t scratch[WARP];
} tile_memory;

/* Returns the number of products. */
INLINE int find_source(stage_arrays m, value_tile tile, LOCAL const idx_t *columns, idx_t p,
                       tile_source *source)
{
    idx_t k = m.a.columns[p], q = m.b.offsets[k], end = m.b.offsets[k + 1];
    idx_t row = row_at(m.a.offsets, tile.first_row, tile.last_row, p);
    idx_t first = m.c.offsets[row], last = m.c.offsets[row + 1];
    if (first < tile.first) {
        first = tile.first;
        q = lower_bound(m.b.columns, q, end, columns[0]);
    }
    if (last > tile.last) {
        last = tile.last;
        end = lower_bound(m.b.columns, q, end - q > last - first ? q + (last - first) : end,
                          columns[last - tile.first - 1] + 1);
    }
    source->factor = m.a.values[p];
    source->origin = q;
    source->first = (uint16_t)(first - tile.first);
    source->last = (uint16_t)(last - tile.first);
    return (int)(end - q);
}

enum { TILE_STEPS = 2 }; /* products that a thread has in flight */

/* Adds products [x, x + WARP TILE_STEPS) of a batch, before which `begun` sources have begun.
 * Returns that number after them. Places are found by binary search, in strides from `reach` down.
 */
INLINE int add_products(csr_arrays b, LOCAL tile_memory *tile, int x, int total, int begun,
                        int reach)
{
    int lane = thread_id(), sources[TILE_STEPS], places[TILE_STEPS], ends[TILE_STEPS];
    int first_source = begun - !(tile->heads[x / WARP] & 1);
    idx_t columns[TILE_STEPS];
    val_t factors[TILE_STEPS], values[TILE_STEPS];
    UNROLL
    for (int i = 0; i < TILE_STEPS; i++) {
        uint32_t heads = tile->heads[x / WARP + i];
        int product = x + i * WARP + lane, source = begun + count_bits(heads << (31 - lane)) - 1;
        tile_source own = tile->sources[source];
        bool real = product < total;
        sources[i] = real ? source : -1;
        columns[i] = real ? b.columns[own.origin + product] : 0;
        values[i] = real ? b.values[own.origin + product] : val_zero();
        factors[i] = own.factor;
        places[i] = own.first;
        ends[i] = own.last - 1;
        begun += count_bits(heads);
    }
    for (int stride = reach; stride > 0; stride >>= 1) {
        UNROLL
        for (int i = 0; i < TILE_STEPS; i++) {
            int probe = places[i] + stride < ends[i] ? places[i] + stride : ends[i];
            places[i] = tile->columns[probe] <= columns[i] ? probe : places[i];
        }
    }
    int source = first_source;
    do {
        UNROLL
        for (int i = 0; i < TILE_STEPS; i++)
            if (sources[i] == source)
                tile->sums[places[i]] = val_fma(factors[i], values[i], tile->sums[places[i]]);
        group_barrier();
    } while (++source < begun);
    return begun;
}

/* For any rows. Threads take the products of WARP entries of A in turn, so all are busy however
 * long the rows of B are. */
INLINE void search_tile(const search_tile_args *args, LOCAL tile_memory *memory)
{
    stage_arrays m = args->m;
    value_tile tile = args->tiles[group_id()];
    int lane = thread_id(), length = (int)(tile.last - tile.first);
    int reach = tile.longest > 1 ? 1 << exponent_of((int)tile.longest - 1) : 0;
    int64_t end = m.a.offsets[tile.last_row + 1];
    for (int i = lane; i < length; i += WARP) {
        memory->columns[i] = m.c.columns[tile.first + i];
        memory->sums[i] = val_zero();
    }
    group_barrier();
    for (int64_t batch = m.a.offsets[tile.first_row]; batch < end; batch += WARP) {
        tile_source source = {val_zero(), 0, 0, 0};
        int products = 0;
        if (batch + lane < end)
            products = find_source(m, tile, memory->columns, (idx_t)(batch + lane), &source);
        /* The upper halves count sources, and the lower ones products. */
        uint32_t sums = 0;
        uint32_t before =
            warp_scan(products ? 0x10000U + (uint32_t)products : 0, &sums, memory->scratch);
        int total = (int)(sums & 0xffff), start = (int)(before & 0xffff);
        for (int i = lane; i < total / WARP + TILE_STEPS; i += WARP)
            memory->heads[i] = 0;
        group_barrier();
        if (products) {
            source.origin -= start;
            memory->sources[before >> 16] = source;
            local_atomic_or(&memory->heads[start / WARP], 1U << start % WARP);
        }
        group_barrier();
        for (int x = 0, begun = 0; x < total; x += WARP * TILE_STEPS)
            begun = add_products(m.b, memory, x, total, begun, reach);
    }
    val_t alpha = val_of_scalar(m.alpha_at, args->alpha);
    for (int i = lane; i < length; i += WARP)
        m.values[tile.first + i] = val_mul(alpha, memory->sums[i]);
}
GROUP_KERNEL(search_tile, WARP, tile_memory)

/* An entry of A with its row of B. */
typedef struct {
    val_t factor;
    idx_t first;
    uint16_t length, twin;
} row_source;

typedef struct {
    row_source sources[WARP];
    idx_t lengths[WARP];
} replay_memory;

/* A team's progress through its list of slots. */
typedef struct {
    int64_t at;
    int length;
} slot_cursor;

INLINE int slot_at(const replay_args *args, bool wide, int64_t at)
{
    return wide ? ((GLOBAL const uint16_t *)args->slots)[at]
                : ((GLOBAL const uint8_t *)args->slots)[at];
}

enum { REPLAY_STEPS = 4 }; /* rows of B that a team has in flight; no team has fewer lanes */

INLINE void add_rows(const replay_args *args, bool wide, LOCAL const row_source *sources,
                     LOCAL val_t *sums, slot_cursor *cursor)
{
    int lane = thread_id() & (args->lanes - 1), slots[REPLAY_STEPS];
    int64_t lists[REPLAY_STEPS];
    row_source own[REPLAY_STEPS];
    val_t values[REPLAY_STEPS];
    UNROLL
    for (int i = 0; i < REPLAY_STEPS; i++) {
        own[i] = sources[i];
        lists[i] = cursor->at += own[i].twin ? 0 : cursor->length;
        cursor->length = own[i].length;
        slots[i] = lane < own[i].length ? slot_at(args, wide, lists[i] + lane) : 0;
        values[i] = lane < own[i].length ? args->m.b.values[own[i].first + lane] : val_zero();
    }
    UNROLL
    for (int i = 0; i < REPLAY_STEPS; i++) {
        /* PoCL 3.1 miscompiles this loop if it comes last before the barrier. */
        for (int j = lane + args->lanes; j < own[i].length; j += args->lanes) {
            int slot = slot_at(args, wide, lists[i] + j);
            sums[slot] = val_fma(own[i].factor, args->m.b.values[own[i].first + j], sums[slot]);
        }
        if (lane < own[i].length)
            sums[slots[i]] = val_fma(own[i].factor, values[i], sums[slots[i]]);
        group_barrier();
    }
}

INLINE row_source source_at(const replay_args *args, idx_t first, idx_t length, idx_t i)
{
    stage_arrays m = args->m;
    row_source source = {val_zero(), 0, 0, 0};
    if (i < length) {
        idx_t k = m.a.columns[first + i];
        source.factor = m.a.values[first + i];
        source.first = m.b.offsets[k];
        source.length = (uint16_t)(m.b.offsets[k + 1] - source.first);
        source.twin = is_twin(m.a.columns, args->shifts, first, first + i);
    }
    return source;
}

/* For short rows with recorded slots. It reads no column of B or C. */
INLINE void replay(const replay_args *args, bool wide, LOCAL replay_memory *memory,
                   LOCAL val_t *all_sums)
{
    stage_arrays m = args->m;
    int thread = thread_id(), lanes = args->lanes, lane = thread & (lanes - 1);
    int teams = WARP >> exponent_of(lanes), team = thread >> exponent_of(lanes);
    LOCAL val_t *sums = all_sums + team * args->room;
    val_t alpha = val_of_scalar(m.alpha_at, args->alpha);
    for (int round = 0; round < args->rounds; round++) {
        int64_t row = (group_id() * args->rounds + round) * teams + team;
        idx_t start = 0, places = 0, first = 0, length = 0, longest = 0;
        slot_cursor cursor = {0, 0};
        if (row < args->rows) {
            start = m.c.offsets[row];
            first = m.a.offsets[row];
            places = m.c.offsets[row + 1] - start;
            length = places <= args->room ? m.a.offsets[row + 1] - first : 0;
            places = places <= args->room ? places : 0;
            cursor.at = args->starts[args->ranks ? args->ranks[row + 1] - 1 : row];
        }
        for (int i = lane; i < places; i += lanes)
            sums[i] = val_zero();
        memory->lengths[thread] = length;
        group_barrier();
        for (int i = 0; i < WARP; i += lanes)
            longest = memory->lengths[i] > longest ? memory->lengths[i] : longest;
        for (idx_t done = 0; done < longest; done += REPLAY_STEPS) {
            int staged = (int)(done & (lanes - 1));
            if (staged == 0)
                memory->sources[thread] = source_at(args, first, length, done + lane);
            group_barrier();
            add_rows(args, wide, &memory->sources[thread - lane + staged], sums, &cursor);
        }
        for (int i = lane; i < places; i += lanes)
            m.values[start + i] = val_mul(alpha, sums[i]);
        group_barrier();
    }
}

typedef struct {
    replay_memory memory;
    val_t sums[NARROW_SLOTS];
} narrow_memory;

INLINE void replay_narrow(const replay_args *args, LOCAL narrow_memory *shared)
{
    replay(args, false, &shared->memory, shared->sums);
}
GROUP_KERNEL(replay_narrow, WARP, narrow_memory)

typedef struct {
    replay_memory memory;
    val_t sums[WIDE_SLOTS];
} wide_memory;

INLINE void replay_wide(const replay_args *args, LOCAL wide_memory *shared)
{
    replay(args, true, &shared->memory, shared->sums);
}
GROUP_KERNEL(replay_wide, WARP, wide_memory)
