/* The values of a product whose pattern is known, for any rows: each multiplication looks its place
 * up. Variants: both. Devices: any.
 *
 * Threads take the multiplications of a batch of A's entries in turn, so all are busy however long
 * the rows of B are. Sums are kept in shared memory. One row of B never meets itself there, so with
 * a barrier after each, no atomics are needed and every sum has the order of A's row. */
#include "gpu/kernels/spgemm_search_kernels.h"

#include "gpu/kernels/spgemm_warp.h"

/* An entry of A with the part of its row of B that falls in the tile. The product with number x in
 * its batch takes entry origin + x of B, and goes to one of the places [first, last). */
typedef struct __attribute__((aligned(16))) {
    val_t factor;
    idx_t origin;
    uint16_t first, last;
} tile_source;

typedef struct {
    val_t sums[TILE_CAPACITY];
    tile_source sources[WARP];
    idx_t columns[TILE_CAPACITY];
    uint32_t heads[TILE_CAPACITY + 4]; /* a bit for each product that is its source's first */
    uint32_t scratch[WARP];
} tile_memory;

/* Returns the number of products. The tile's columns run from `low` to `high`. */
INLINE int find_source(stage_arrays m, value_tile tile, idx_t low, idx_t high, idx_t p,
                       tile_source *source)
{
    idx_t k = m.a.columns[p], q = m.b.offsets[k], end = m.b.offsets[k + 1];
    idx_t row = row_at(m.a.offsets, tile.first_row, tile.last_row, p);
    idx_t first = m.c.offsets[row], last = m.c.offsets[row + 1];
    if (first < tile.first) {
        first = tile.first;
        q = lower_bound(m.b.columns, q, end, low);
    }
    if (last > tile.last) {
        last = tile.last;
        end = lower_bound(m.b.columns, q, end - q > last - first ? q + (last - first) : end,
                          high + 1);
    }
    source->factor = m.a.values[p];
    source->origin = q;
    source->first = (uint16_t)(first - tile.first);
    source->last = (uint16_t)(last - tile.first);
    return (int)(end - q);
}

enum { TILE_STEPS = 3, PIECE_STEPS = 4 }; /* products that a thread has in flight */

/* Adds those of a thread's terms that come from `source`. Their places differ, so all sums are
 * loaded before any is stored. */
INLINE void add_terms(LOCAL val_t *sums, int steps, const int *sources, const int *places,
                      const val_t *terms, int source)
{
    val_t before[PIECE_STEPS];
    UNROLL
    for (int i = 0; i < steps; i++)
        before[i] = sources[i] == source ? sums[places[i]] : terms[i];
    UNROLL
    for (int i = 0; i < steps; i++)
        if (sources[i] == source)
            sums[places[i]] = val_add(before[i], terms[i]);
}

/* Adds products [x, x + WARP TILE_STEPS) of a batch, before which `begun` sources have begun.
 * Returns that number after them. Places are found by binary search, in strides from `reach` down.
 */
INLINE int add_products(csr_arrays b, LOCAL tile_memory *tile, int x, int total, int begun,
                        int reach)
{
    int lane = thread_id(), sources[TILE_STEPS], places[TILE_STEPS], ends[TILE_STEPS];
    int first_source = begun - !(tile->heads[x / WARP] & 1);
    idx_t columns[TILE_STEPS];
    val_t terms[TILE_STEPS];
    UNROLL
    for (int i = 0; i < TILE_STEPS; i++) {
        uint32_t heads = tile->heads[x / WARP + i];
        int product = x + i * WARP + lane, source = begun + count_bits(heads << (31 - lane)) - 1;
        tile_source own = tile->sources[source];
        bool real = product < total;
        sources[i] = real ? source : -1;
        columns[i] = real ? b.columns[own.origin + product] : 0;
        terms[i] = val_mul(own.factor, real ? b.values[own.origin + product] : val_zero());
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
        add_terms(tile->sums, TILE_STEPS, sources, places, terms, source);
        warp_barrier();
    } while (++source < begun);
    return begun;
}

/* A warp has a tile of short rows. */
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
    warp_barrier();
    for (int64_t batch = m.a.offsets[tile.first_row]; batch < end; batch += WARP) {
        tile_source source = {val_zero(), 0, 0, 0};
        int products = 0;
        if (batch + lane < end)
            products = find_source(m, tile, memory->columns[0], memory->columns[length - 1],
                                   (idx_t)(batch + lane), &source);
        /* The upper halves count sources, and the lower ones products. */
        uint32_t sums = 0;
        uint32_t before =
            team_scan(products ? 0x10000U + (uint32_t)products : 0, WARP, &sums, memory->scratch);
        int total = (int)(sums & 0xffff), start = (int)(before & 0xffff);
        for (int i = lane; i < total / WARP + TILE_STEPS; i += WARP)
            memory->heads[i] = 0;
        warp_barrier();
        if (products) {
            source.origin -= start;
            memory->sources[before >> 16] = source;
            local_atomic_or(&memory->heads[start / WARP], 1U << start % WARP);
        }
        warp_barrier();
        for (int x = 0, begun = 0; x < total; x += WARP * TILE_STEPS)
            begun = add_products(m.b, memory, x, total, begun, reach);
    }
    val_t alpha = val_of_scalar(m.alpha_at, args->alpha);
    for (int i = lane; i < length; i += WARP)
        m.values[tile.first + i] = val_mul(alpha, memory->sums[i]);
}
GROUP_KERNEL(search_tile, WARP, tile_memory)

/* A piece whose columns span few enough words finds places by counting bits; any other searches. */
enum { PIECE_WORDS = 2048, PIECE_CAPACITY = PIECE_LENGTH(sizeof(val_t)) };

typedef struct {
    val_t sums[PIECE_CAPACITY];
    val_t factors[GROUP_SIZE];
    union {
        struct {
            uint32_t bits[PIECE_WORDS];
            uint16_t firsts[PIECE_WORDS]; /* the place of each word's first column */
        } words;
        idx_t columns[PIECE_CAPACITY];
    } map;
    group_scratch scratch;
    idx_t origins[GROUP_SIZE];
    int32_t starts[GROUP_SIZE + 1]; /* each source's first product; then INT32_MAX */
} piece_memory;

typedef struct {
    idx_t low;
    int length;
    bool by_bits;
} piece_shape;

INLINE void map_columns(LOCAL piece_memory *memory, piece_shape piece, int words,
                        GLOBAL const idx_t *columns)
{
    for (int i = thread_id(); i < words; i += GROUP_SIZE)
        memory->map.words.bits[i] = 0;
    group_barrier();
    for (int i = thread_id(); i < piece.length; i += GROUP_SIZE) {
        idx_t at = columns[i] - piece.low;
        memory->sums[i] = val_zero();
        if (!piece.by_bits) {
            memory->map.columns[i] = columns[i];
            continue;
        }
        local_atomic_or(&memory->map.words.bits[at >> 5], 1U << (at & 31));
        if (i == 0 || (columns[i - 1] - piece.low) >> 5 != at >> 5)
            memory->map.words.firsts[at >> 5] = (uint16_t)i;
    }
}

INLINE int place_in_piece(LOCAL const piece_memory *memory, piece_shape piece, idx_t column)
{
    if (piece.by_bits) {
        int at = (int)(column - piece.low);
        return memory->map.words.firsts[at >> 5] +
               count_bits(memory->map.words.bits[at >> 5] & ((1U << (at & 31)) - 1));
    }
    int place = 0;
    for (int left = piece.length; left > 1; left -= left >> 1)
        place += memory->map.columns[place + (left >> 1)] <= column ? left >> 1 : 0;
    return place;
}

/* The source of a product, or the last source if there is no such product. */
INLINE int source_of(LOCAL const piece_memory *memory, int product)
{
    int source = 0;
    UNROLL
    for (int stride = GROUP_SIZE / 2; stride; stride /= 2)
        source += memory->starts[source + stride] <= product ? stride : 0;
    return source;
}

/* Adds products [x, x + GROUP_SIZE PIECE_STEPS) of a batch. A warp's products follow each other, so
 * under CUDA the warps take turns, and each goes through its own sources while the others sleep. */
INLINE void add_to_piece(csr_arrays b, LOCAL piece_memory *memory, piece_shape piece, int x,
                         int total)
{
    int first = x + (thread_id() & -WARP) * PIECE_STEPS + (thread_id() & (WARP - 1));
    int sources[PIECE_STEPS], places[PIECE_STEPS], own = source_of(memory, first);
    idx_t columns[PIECE_STEPS];
    val_t terms[PIECE_STEPS];
    UNROLL
    for (int i = 0; i < PIECE_STEPS; i++) {
        int product = first + i * WARP;
        while (memory->starts[own + 1] <= product)
            own++;
        bool real = product < total;
        sources[i] = real ? own : GROUP_SIZE;
        columns[i] = real ? b.columns[memory->origins[own] + product] : piece.low;
        terms[i] = val_mul(memory->factors[own],
                           real ? b.values[memory->origins[own] + product] : val_zero());
    }
    UNROLL
    for (int i = 0; i < PIECE_STEPS; i++)
        places[i] = place_in_piece(memory, piece, columns[i]);
#ifdef __CUDACC__
    int lowest = __shfl_sync(~0U, sources[0], 0), highest = __shfl_sync(~0U, own, WARP - 1);
    for (int warp = 0; warp < GROUP_SIZE / WARP && x + warp * WARP * PIECE_STEPS < total; warp++) {
        for (int source = lowest; warp == thread_id() / WARP && source <= highest; source++) {
            add_terms(memory->sums, PIECE_STEPS, sources, places, terms, source);
            __syncwarp();
        }
        group_barrier();
    }
#else
    int source = source_of(memory, x), last = source_of(memory, x + GROUP_SIZE * PIECE_STEPS - 1);
    do {
        add_terms(memory->sums, PIECE_STEPS, sources, places, terms, source);
        group_barrier();
    } while (++source <= last);
#endif
}

/* A group has a piece of a long row. Each piece must cut every row of B to its columns, so pieces
 * are as long as shared memory allows. */
INLINE void search_piece(const search_piece_args *args, LOCAL piece_memory *memory)
{
    stage_arrays m = args->m;
    value_tile tile = args->tiles[group_id()];
    int thread = thread_id();
    idx_t low = m.c.columns[tile.first], high = m.c.columns[tile.last - 1];
    piece_shape piece = {low, (int)(tile.last - tile.first), high - low < 32 * PIECE_WORDS};
    map_columns(memory, piece, piece.by_bits ? (int)(high - low) / 32 + 1 : 0,
                m.c.columns + tile.first);
    int64_t end = m.a.offsets[tile.first_row + 1];
    for (int64_t batch = m.a.offsets[tile.first_row]; batch < end; batch += GROUP_SIZE) {
        tile_source source = {val_zero(), 0, 0, 0};
        int64_t products = 0, sums = 0;
        if (batch + thread < end)
            products = find_source(m, tile, low, high, (idx_t)(batch + thread), &source);
        /* The upper halves count sources, and the lower ones products. */
        int64_t before =
            group_scan(products ? ((int64_t)1 << 32) + products : 0, &sums, &memory->scratch);
        int total = (int)(sums & INT32_MAX), start = (int)(before & INT32_MAX);
        if (products) {
            memory->factors[before >> 32] = source.factor;
            memory->origins[before >> 32] = source.origin - start;
            memory->starts[before >> 32] = start;
        }
        if (thread + 1 >= sums >> 32 && total > 0)
            memory->starts[thread + 1] = INT32_MAX;
        group_barrier();
        for (int x = 0; x < total; x += GROUP_SIZE * PIECE_STEPS)
            add_to_piece(m.b, memory, piece, x, total);
    }
    val_t alpha = val_of_scalar(m.alpha_at, args->alpha);
    for (int i = thread; i < piece.length; i += GROUP_SIZE)
        m.values[tile.first + i] = val_mul(alpha, memory->sums[i]);
}
GROUP_KERNEL(search_piece, GROUP_SIZE, piece_memory)
