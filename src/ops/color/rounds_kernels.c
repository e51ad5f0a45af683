/* Colouring in parallel rounds. A round reads only the states that the one before left, so the
 * result does not depend on the order of threads, nor of the entries in a row.
 *
 * Jones-Plassmann: a row takes its lowest free colour once no unfinished neighbour outranks it.
 * That takes about three rounds for each neighbour that a row has.
 *
 * Speculative: every unfinished row holds a guess, which becomes final unless a neighbour that is
 * finished or outranks it holds the same. Otherwise it guesses again, at random among its lowest
 * free colours: among more of them the more rivals it has. Few rounds suffice at any degree.
 *
 * A row looks at a window of 64 colours, and moves on to the next when all are taken.
 * Variants: index. Devices: any. */
#include "ops/color/rounds_kernels.h"

#include "ops/color/scramble.h"

enum { WINDOW = 64, RIVALS_PER_CHOICE = 12, FIRST_CHOICES = 8, BATCH = 4, FAN_IN = 16 };

/* What a row learns from its neighbours. The sets are of the colours in its window. */
typedef struct {
    uint64_t taken, guessed;
    uint32_t rivals; /* unfinished, and of at least its rank */
    uint32_t beaten;
} tally;

typedef struct {
    tally of[GROUP_SIZE];
} group_tallies;

INLINE uint32_t luck_of(idx_t row, int round)
{
    return scramble((uint32_t)row + 0x9e3779b9U * (uint32_t)round);
}

/* Rows of higher degree go first, which saves colours. */
INLINE bool outranks(idx_t row, uint32_t state, idx_t other, uint32_t other_state)
{
    if ((state ^ other_state) & STATE_RANK)
        return (state & STATE_RANK) > (other_state & STATE_RANK);
    uint32_t luck = luck_of(row, 0), other_luck = luck_of(other, 0);
    return luck != other_luck ? luck > other_luck : row < other;
}

INLINE uint32_t color_of(uint32_t state)
{
    return state >> STATE_COLOR_SHIFT;
}

INLINE uint32_t with_color(uint32_t state, uint32_t color)
{
    return (state & STATE_RANK) | color << STATE_COLOR_SHIFT;
}

INLINE int count_bits64(uint64_t set)
{
    return count_bits((uint32_t)set) + count_bits((uint32_t)(set >> 32));
}

INLINE uint32_t nth_member(uint64_t set, uint32_t n)
{
    for (; n > 0; n--)
        set &= set - 1;
    return (uint32_t)count_bits64(~set & (set - 1));
}

INLINE int64_t degree_of(const rounds_args *a, int64_t row)
{
    return a->graph.offsets[row + 1] - a->graph.offsets[row];
}

INLINE void rounds_start(const rounds_args *a, int64_t row)
{
    int64_t degree = degree_of(a, row);
    uint32_t rank = (uint32_t)(31 - leading_zeros((uint32_t)min64(degree, INT32_MAX) | 1));
    uint32_t color = 0;
    if (a->seeded && a->colors[row] >= 0 && a->colors[row] < min64(a->rows, MOST_COLORS))
        color = (uint32_t)a->colors[row];
    else if (a->speculate)
        color =
            luck_of((idx_t)row, 1) % (uint32_t)min64(1 + degree / RIVALS_PER_CHOICE, FIRST_CHOICES);
    a->after[row] = with_color(rank << 1, color);
    if (degree > a->longest)
        a->singled[idx_atomic_add(a->counter, 1)] = (idx_t)row;
}
MAP_KERNEL(rounds_start)

INLINE void meet(const rounds_args *a, tally *seen, idx_t row, uint32_t state, idx_t other,
                 uint32_t other_state)
{
    uint32_t color = color_of(other_state), apart = color ^ color_of(state);
    uint64_t bit = (uint64_t)(apart < WINDOW) << (color % WINDOW);
    bool finished = other_state & STATE_FINAL;
    seen->taken |= finished ? bit : 0;
    seen->guessed |= finished ? 0 : bit;
    seen->rivals += !finished && (other_state & STATE_RANK) >= (state & STATE_RANK);
    if (a->speculate ? apart == 0 : !finished)
        seen->beaten |= finished || outranks(other, other_state, row, state);
}

/* Meets every `lanes`th neighbour. */
INLINE tally survey(const rounds_args *a, idx_t row, uint32_t state, int lane, int lanes)
{
    tally seen = {0, 0, 0, 0};
    int64_t last = a->graph.offsets[row + 1];
    for (int64_t k = (int64_t)a->graph.offsets[row] + lane;
         k < last && (a->speculate || !seen.beaten); k += BATCH * lanes) {
        idx_t others[BATCH];
        uint32_t states[BATCH];
        UNROLL
        for (int i = 0; i < BATCH; i++)
            others[i] = k + i * lanes < last ? a->graph.columns[k + i * lanes] : row;
        UNROLL
        for (int i = 0; i < BATCH; i++)
            states[i] = a->before[others[i]];
        UNROLL
        for (int i = 0; i < BATCH; i++)
            if (others[i] != row)
                meet(a, &seen, row, state, others[i], states[i]);
    }
    return seen;
}

/* A guess never exceeds the row's degree, as in any greedy colouring. */
INLINE uint32_t guess_again(const rounds_args *a, idx_t row, uint32_t base, tally seen)
{
    int64_t room = max64(degree_of(a, row) + 1 - base, 1);
    uint64_t open = ~seen.taken & (room < WINDOW ? ((uint64_t)1 << room) - 1 : ~(uint64_t)0);
    if (!open) /* only from a seed beyond the degree */
        return 0;
    if (open & ~seen.guessed)
        open &= ~seen.guessed;
    uint32_t choices = (uint32_t)min64(1 + seen.rivals / RIVALS_PER_CHOICE, count_bits64(open));
    return base + nth_member(open, luck_of(row, a->round + 1) % choices);
}

INLINE uint32_t next_state(const rounds_args *a, idx_t row, uint32_t state, tally seen)
{
    uint32_t base = color_of(state) / WINDOW * WINDOW;
    if (a->speculate != (int)seen.beaten)
        return a->speculate ? state | STATE_FINAL : state;
    if (!~seen.taken)
        return with_color(state, base + WINDOW);
    if (a->speculate)
        return with_color(state, guess_again(a, row, base, seen));
    return with_color(state, base + nth_member(~seen.taken, 0)) | STATE_FINAL;
}

INLINE void advance(const rounds_args *a, idx_t row, uint32_t state, tally seen)
{
    if (!(state & STATE_FINAL)) {
        state = next_state(a, row, state, seen);
        if (state & STATE_FINAL && !a->used[color_of(state)])
            a->used[color_of(state)] = 1;
    }
    a->after[row] = state;
}

INLINE void rounds_rows(const rounds_args *a, int64_t row)
{
    uint32_t state = a->before[row];
    tally seen = {0, 0, 0, 0};
    if (!(state & STATE_FINAL))
        seen = survey(a, (idx_t)row, state, 0, 1);
    advance(a, (idx_t)row, state, seen);
}
MAP_KERNEL(rounds_rows)

INLINE tally both(tally a, tally b)
{
    tally sum = {a.taken | b.taken, a.guessed | b.guessed, a.rivals + b.rivals,
                 a.beaten | b.beaten};
    return sum;
}

INLINE void rounds_lanes(const rounds_args *a, LOCAL group_tallies *tallies)
{
    int thread = thread_id();
    bool whole = group_id() < a->singled_count;
    int lanes = whole ? GROUP_SIZE : 1 << a->shift, lane = thread & (lanes - 1);
    int64_t row = whole ? a->singled[group_id()]
                        : ((group_id() - a->singled_count) * GROUP_SIZE + thread) >> a->shift;
    bool mine = whole || (row < a->rows && (!a->singled_count || degree_of(a, row) <= a->longest));
    uint32_t state = mine ? a->before[row] : (uint32_t)STATE_FINAL;
    bool active = !(state & STATE_FINAL);
    tally seen = {0, 0, 0, 0};
    if (active)
        seen = survey(a, (idx_t)row, state, lane, lanes);
    for (int stride = 1; stride < lanes; stride *= FAN_IN) {
        if (active && (lane & (stride - 1)) == 0)
            tallies->of[thread] = seen;
        group_barrier();
        int reach = stride * FAN_IN < lanes ? stride * FAN_IN : lanes;
        if (active && (lane & (reach - 1)) == 0)
            for (int i = stride; i < reach; i += stride)
                seen = both(seen, tallies->of[thread + i]);
    }
    if (mine && lane == 0)
        advance(a, (idx_t)row, state, seen);
}
GROUP_KERNEL(rounds_lanes, GROUP_SIZE, group_tallies)

/* Lists the unfinished rows. Later rounds may visit no others, so both arrays get every state. */
INLINE void rounds_census(const rounds_args *a, int64_t row)
{
    uint32_t state = a->before[row] = a->after[row];
    if (state & STATE_FINAL || *a->counter > a->room)
        return;
    idx_t place = idx_atomic_add(a->counter, 1);
    if (place < a->room)
        a->stragglers[place] = (idx_t)row;
}
MAP_KERNEL(rounds_census)

INLINE void rounds_finish(const rounds_args *a, int64_t row)
{
    a->colors[row] = a->used[color_of(a->after[row])];
}
MAP_KERNEL(rounds_finish)
