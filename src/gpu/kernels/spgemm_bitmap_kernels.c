/* The pattern of a product's long rows, in bitmaps. Variants: index. Devices: any. */
#include "gpu/kernels/spgemm_unions.h"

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
