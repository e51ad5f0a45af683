/* The pattern of a product, as unions of rows of B in 32-column words (see packed_rows): short rows
 * in hash tables, long ones in bitmaps. Variants: index. Devices: any. */
#include "gpu/kernels/spgemm_pattern_kernels.h"

INLINE idx_t end_of_row(const row_union_args *args, idx_t k)
{
    return args->packed.ends ? args->packed.ends[k] : args->m.b.offsets[k + 1];
}

INLINE idx_t word_at(const row_union_args *args, idx_t q, uint32_t *mask)
{
    if (args->packed.ends) {
        *mask = args->packed.masks[q];
        return args->packed.words[q];
    }
    *mask = 1U << (args->m.b.columns[q] & 31);
    return args->m.b.columns[q] >> 5;
}

typedef struct {
    idx_t words[HASH_THREADS * CELLS_PER_LANE];
    uint32_t masks[HASH_THREADS * CELLS_PER_LANE];
    uint16_t taken[HASH_THREADS * WORDS_PER_LANE]; /* the cells in use */
    int32_t word_counts[HASH_THREADS / FEWEST_LANES], lengths[HASH_THREADS / FEWEST_LANES];
} hash_tables;

/* One team's share of them. */
typedef struct {
    LOCAL idx_t *words;
    LOCAL uint32_t *masks;
    LOCAL uint16_t *taken;
    LOCAL int32_t *word_count, *length;
    int lane, lanes;
} hash_table;

/* Adds the new columns to *found. Returns false if the table is over its limit; as each lane then
 * stops, a cell is always free. */
INLINE bool insert(hash_table table, idx_t word, uint32_t mask, int *found)
{
    int cells = CELLS_PER_LANE * table.lanes, place = 0;
    int cell = (int)((uint32_t)word * 0x9e3779b1U >> (32 - exponent_of(cells)));
    idx_t seen = local_atomic_cas(&table.words[cell], -1, word);
    while (seen != -1 && seen != word) {
        cell = (cell + 1) & (cells - 1);
        seen = local_atomic_cas(&table.words[cell], -1, word);
    }
    if (seen == -1) {
        place = local_atomic_add(table.word_count, 1);
        if (place < WORDS_PER_LANE * table.lanes)
            table.taken[place] = (uint16_t)cell;
    }
    *found += count_bits(mask & ~local_atomic_or(&table.masks[cell], mask));
    return place < WORDS_PER_LANE * table.lanes;
}

enum { LOADS = 4 }; /* words that a thread has in flight */

/* Inserts every row_lanes-th word of the `words` from place q of B on. */
INLINE bool insert_words(const hash_rows_args *args, hash_table table, idx_t q, int words,
                         int *found)
{
    bool fits = true;
    for (int j = table.lane & (args->row_lanes - 1); fits && j < words;
         j += LOADS * args->row_lanes) {
        idx_t own[LOADS];
        uint32_t masks[LOADS];
        UNROLL
        for (int i = 0; i < LOADS; i++) {
            masks[i] = 0;
            own[i] = j + i * args->row_lanes < words
                         ? word_at(args, q + j + i * args->row_lanes, &masks[i])
                         : 0;
        }
        UNROLL
        for (int i = 0; i < LOADS; i++)
            if (masks[i] && fits)
                fits = insert(table, own[i], masks[i], found);
    }
    return fits;
}

/* A row with too many words, or too many steps for some lane, ends with a count over the limit. */
INLINE void insert_row(const hash_rows_args *args, hash_table table, int64_t row)
{
    csr_pattern a = args->m.a;
    int limit = WORDS_PER_LANE * table.lanes, shift = exponent_of(args->row_lanes), found = 0;
    int stride = table.lanes >> shift;
    idx_t first = a.offsets[row], length = a.offsets[row + 1] - first, steps = args->most_steps;
    bool fits = length <= steps / LOADS * stride;
    for (int i = table.lane >> shift; fits && i < length; i += stride) {
        idx_t k = a.columns[first + i], q = args->m.b.offsets[k], words = end_of_row(args, k) - q;
        steps -= LOADS + (words >> shift);
        fits = steps >= 0 && insert_words(args, table, q, (int)words, &found);
    }
    if (!fits)
        local_atomic_add(table.word_count, limit + 1);
    if (found)
        local_atomic_add(table.length, found);
}

/* Writes the `words` words of a row in order: each starts after the columns of all lower ones. The
 * table's cells are used twice more: for a list of the words with their numbers of columns, and
 * then for a short row itself, so that neighbouring lanes store neighbouring columns. */
INLINE void write_row(hash_table table, int words, GLOBAL idx_t *columns)
{
    idx_t own[WORDS_PER_LANE];
    uint32_t masks[WORDS_PER_LANE];
    int places[WORDS_PER_LANE], length = words ? *table.length : 0;
    UNROLL
    for (int i = 0; i < WORDS_PER_LANE; i++) {
        int place = table.lane + i * table.lanes;
        own[i] = place < words ? table.words[table.taken[place]] : 0;
        masks[i] = place < words ? table.masks[table.taken[place]] : 0;
        places[i] = 0;
    }
    group_barrier();
    UNROLL
    for (int i = 0; i < WORDS_PER_LANE; i++) {
        if (masks[i]) {
            table.words[table.lane + i * table.lanes] = own[i];
            table.masks[table.lane + i * table.lanes] = (uint32_t)count_bits(masks[i]);
        }
    }
    group_barrier();
    UNROLL
    for (int i = 0; i < WORDS_PER_LANE; i += 2) {
        for (int other = 0; other < (masks[i] ? words : 0); other++) {
            int count = (int)table.masks[other];
            places[i] += table.words[other] < own[i] ? count : 0;
            places[i + 1] += table.words[other] < own[i + 1] ? count : 0;
        }
    }
    group_barrier();
    bool staged = length <= CELLS_PER_LANE * table.lanes;
    UNROLL
    for (int i = 0; i < WORDS_PER_LANE; i++) {
        if (!staged)
            expand_word(own[i], masks[i], columns + places[i]);
        for (uint32_t mask = staged ? masks[i] : 0; mask; mask &= mask - 1)
            table.words[places[i]++] = 32 * own[i] + LOWEST_BIT(mask);
    }
    group_barrier();
    for (int i = table.lane; staged && i < length; i += table.lanes)
        columns[i] = table.words[i];
}

INLINE void hash_rows(const hash_rows_args *args, LOCAL hash_tables *all)
{
    int thread = thread_id(), lanes = args->lanes, team = thread >> exponent_of(lanes);
    int first = team * lanes;
    hash_table table = {all->words + first * CELLS_PER_LANE,
                        all->masks + first * CELLS_PER_LANE,
                        all->taken + first * WORDS_PER_LANE,
                        &all->word_counts[team],
                        &all->lengths[team],
                        thread - first,
                        lanes};
    UNROLL
    for (int i = 0; i < CELLS_PER_LANE; i++) {
        all->words[thread + i * HASH_THREADS] = -1;
        all->masks[thread + i * HASH_THREADS] = 0;
    }
    if (table.lane == 0)
        *table.word_count = *table.length = 0;
    int64_t item = group_id() * (HASH_THREADS >> exponent_of(lanes)) + team;
    int64_t row = item >= args->row_count ? -1 : args->rows ? args->rows[item] : item;
    group_barrier();
    if (row >= 0)
        insert_row(args, table, row);
    group_barrier();
    bool fits = *table.word_count <= WORDS_PER_LANE * lanes;
    if (args->m.columns) {
        write_row(table, fits ? *table.word_count : 0,
                  args->m.columns + (row >= 0 ? args->m.offsets[row] : 0));
    } else if (row >= 0 && table.lane == 0) {
        if (fits)
            args->m.offsets[row] = *table.length;
        else
            args->long_rows[idx_atomic_add(&args->counters[LISTED], 1)] = (idx_t)row;
    }
}
GROUP_KERNEL(hash_rows, HASH_THREADS, hash_tables)

/* A window of the row's bitmap. It is zero between windows. */
typedef struct {
    group_scratch scratch;
    uint32_t bits[MOST_BITMAP_WORDS];
    uint32_t used[GROUP_SIZE]; /* which words of each thread's run are not zero */
    int32_t starts[GROUP_SIZE];
    idx_t origins[GROUP_SIZE];
    idx_t row;
    idx_t next; /* the row's first word beyond the window; IDX_MAX if none */
} bitmap_window;

INLINE void lower_next(LOCAL bitmap_window *window, idx_t word)
{
    idx_t expected = IDX_MAX;
    while (word < expected) {
        idx_t seen = local_atomic_cas(&window->next, expected, word);
        expected = seen == expected ? word : seen;
    }
}

/* The first place in [first, last) of B whose word is `word` or more. */
INLINE idx_t find_word(const bitmap_rows_args *args, idx_t first, idx_t last, int64_t word)
{
    if (word == 0 || word >= args->words)
        return word ? last : first;
    return args->packed.ends ? lower_bound(args->packed.words, first, last, (idx_t)word)
                             : lower_bound(args->m.b.columns, first, last, (idx_t)(32 * word));
}

/* The last of the first `threads` whose start is at most `item`. */
INLINE int owner_of(LOCAL const bitmap_window *window, int item, int threads)
{
    int owner = 0;
    UNROLL
    for (int stride = GROUP_SIZE / 2; stride; stride /= 2)
        if (stride < threads && window->starts[owner + stride] <= item)
            owner += stride;
    return owner;
}

/* Marks the words from `base` on of the rows of B that entries [first, last) of A select, at most
 * one entry for each thread. All threads share the words evenly. */
INLINE void mark_rows(const bitmap_rows_args *args, LOCAL bitmap_window *window, int64_t first,
                      int64_t last, idx_t base)
{
    int thread = thread_id(), run = args->run, sources = (int)min64(last - first, GROUP_SIZE);
    idx_t from = 0, to = 0;
    uint32_t mask = 0;
    if (first + thread < last) {
        idx_t k = args->m.a.columns[first + thread], end = end_of_row(args, k);
        from = find_word(args, args->m.b.offsets[k], end, base);
        to = find_word(args, from, end, (int64_t)base + run * GROUP_SIZE);
        if (to < end)
            lower_next(window, word_at(args, to, &mask));
    }
    int64_t total = 0;
    int start = (int)group_scan(to - from, &total, &window->scratch);
    window->starts[thread] = start;
    window->origins[thread] = from - start;
    group_barrier();
    for (int x = (thread & -WARP) * LOADS + (thread & (WARP - 1)); x < (int)total;
         x += LOADS * GROUP_SIZE) {
        int words[LOADS], owner = owner_of(window, x, sources);
        uint32_t masks[LOADS];
        UNROLL
        for (int i = 0; i < LOADS; i++) {
            int item = x + i * WARP;
            masks[i] = 0;
            words[i] = 0;
            if (item < (int)total) {
                while (owner + 1 < sources && window->starts[owner + 1] <= item)
                    owner++;
                words[i] = (int)(word_at(args, window->origins[owner] + item, &masks[i]) - base);
            }
        }
        UNROLL
        for (int i = 0; i < LOADS; i++)
            if (masks[i] && !local_atomic_or(&window->bits[words[i]], masks[i]))
                local_atomic_or(&window->used[words[i] >> exponent_of(run)],
                                1U << (words[i] & (run - 1)));
    }
    group_barrier();
}

/* The column of the window that has `rank` before it. `starts` has those of the threads' runs. */
INLINE int select_column(LOCAL const bitmap_window *window, int run, int rank)
{
    int owner = owner_of(window, rank, GROUP_SIZE), bit = 0;
    uint32_t used = window->used[owner], mask = 0;
    int word = 0, found = 0;
    for (rank -= window->starts[owner]; rank >= found; used &= used - 1) {
        rank -= found;
        word = owner * run + LOWEST_BIT(used);
        mask = window->bits[word];
        found = count_bits(mask);
    }
    UNROLL
    for (int half_word = 16; half_word; half_word /= 2)
        bit += count_bits(mask & ((1U << (bit + half_word)) - 1)) <= rank ? half_word : 0;
    return 32 * word + bit;
}

/* Counts and clears the window, and writes its columns unless `columns` is NULL. Neighbouring
 * threads store neighbouring columns. */
INLINE int64_t drain(const bitmap_rows_args *args, LOCAL bitmap_window *window, idx_t base,
                     GLOBAL idx_t *columns)
{
    int thread = thread_id(), first = thread * args->run, found = 0;
    uint32_t used = window->used[thread];
    for (uint32_t left = used; left; left &= left - 1)
        found += count_bits(window->bits[first + LOWEST_BIT(left)]);
    int64_t total = 0;
    window->starts[thread] = (int)group_scan(found, &total, &window->scratch);
    group_barrier();
    for (int rank = thread; rank < (columns ? (int)total : 0); rank += GROUP_SIZE)
        columns[rank] = 32 * base + select_column(window, args->run, rank);
    group_barrier();
    for (uint32_t left = used; left; left &= left - 1)
        window->bits[first + LOWEST_BIT(left)] = 0;
    window->used[thread] = 0;
    return total;
}

/* A thread's proposal for a row's first window, from entries first, first + GROUP_SIZE, ... of A.
 */
INLINE idx_t first_word(const bitmap_rows_args *args, int64_t first, int64_t last)
{
    csr_pattern a = args->m.a, b = args->m.b;
    if (args->words <= args->run * GROUP_SIZE)
        return thread_id() == 0 ? 0 : IDX_MAX;
    idx_t lowest = IDX_MAX;
    for (int64_t p = first; p < last; p += GROUP_SIZE)
        if (b.offsets[a.columns[p]] < b.offsets[a.columns[p] + 1])
            lowest = (idx_t)min64(lowest, b.columns[b.offsets[a.columns[p]]] >> 5);
    return lowest;
}

INLINE idx_t take_next(LOCAL bitmap_window *window)
{
    group_barrier();
    idx_t next = window->next;
    group_barrier();
    if (thread_id() == 0)
        window->next = IDX_MAX;
    group_barrier();
    return next;
}

/* Rows differ greatly in cost, so groups take them from a counter. */
INLINE int64_t take_row(const bitmap_rows_args *args, LOCAL bitmap_window *window)
{
    if (thread_id() == 0) {
        idx_t taken = idx_atomic_add(&args->counters[args->m.columns ? FILLED : COUNTED], 1);
        window->row = taken < args->counters[LISTED] ? args->long_rows[taken] : -1;
    }
    group_barrier();
    return window->row;
}

INLINE void bitmap_rows(const bitmap_rows_args *args, LOCAL bitmap_window *window)
{
    product_patterns m = args->m;
    int thread = thread_id();
    for (int i = 0; i < args->run; i++)
        window->bits[thread + i * GROUP_SIZE] = 0;
    window->used[thread] = 0;
    if (thread == 0)
        window->next = IDX_MAX;
    for (int64_t row = take_row(args, window); row >= 0; row = take_row(args, window)) {
        int64_t first = m.a.offsets[row], last = m.a.offsets[row + 1];
        lower_next(window, first_word(args, first + thread, last));
        int64_t length = 0;
        for (idx_t base = take_next(window); base != IDX_MAX; base = take_next(window)) {
            for (int64_t p = first; p < last; p += GROUP_SIZE)
                mark_rows(args, window, p, last, base);
            length +=
                drain(args, window, base, m.columns ? m.columns + m.offsets[row] + length : 0);
        }
        if (!m.columns && thread == 0)
            m.offsets[row] = (idx_t)length;
    }
}
GROUP_KERNEL(bitmap_rows, GROUP_SIZE, bitmap_window)
