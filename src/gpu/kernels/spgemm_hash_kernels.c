/* The pattern of a product's short rows, in hash tables. Variants: index. Devices: any. */
#include "gpu/kernels/spgemm_unions.h"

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
