/* ILU(0) and IC(0) in one launch; flow.h says why it is live. A team of lanes keeps its row in
 * shared memory, and publishes each entry once it is final. It matches patterns before it waits, so
 * a level costs one trip through the L2 cache and no fence.
 *
 * Variants: both. Devices: cuda. */
#include "gpu/kernels/factor_flow_kernels.h"

typedef struct {
    val_t values[GROUP_SIZE * FACTOR_ROOM];
    idx_t columns[GROUP_SIZE * FACTOR_ROOM];
    idx_t ticket;
} factor_shared;

typedef struct {
    idx_t row, first, below, length;
    val_t *values; /* the row as it stands, and its columns */
    const idx_t *columns;
    int lane, lanes;
    uint32_t mask;
} team;

/* Where a pivot row's diagonal is, and the other end of the entries that matter. */
typedef struct {
    idx_t diagonal, edge;
} pivot_row;

INLINE pivot_row pivot_row_of(const factor_flow_args *args, idx_t row)
{
    pivot_row other = {args->f.diagonals[row], args->f.offsets[row + !args->rules.cholesky]};
    return other;
}

/* An entry of the team's row, or -1; and the pivot row's entry in that column, as seen so far. */
typedef struct {
    idx_t own, other;
    val_t value;
} match;

/* Looks for the n-th entry of one run in the other. `by_own` says which. */
INLINE match find_match(factor_arrays f, team t, entry_pairs p, bool by_own, idx_t n)
{
    match m = {p.own + n, p.other + n, val_zero()};
    if (by_own ? m.own >= p.own_end : m.other >= p.other_end) {
        m.own = -1;
        return m;
    }
    if (by_own)
        m.other = lower_bound(f.columns, p.other, p.other_end - 1, t.columns[m.own]);
    idx_t column = f.columns[m.other];
    m.value = peek(&f.values[m.other]);
    if (!by_own)
        m.own = lower_bound(t.columns, p.own, p.own_end, column);
    if (m.own == p.own_end || t.columns[m.own] != column) {
        m.own = -1;
        m.value = val_zero();
    }
    return m;
}

/* Takes in the pivot row of entry i (see pairs_of). The first lane gets that entry of L. */
INLINE val_t eliminate(const factor_flow_args *args, team t, idx_t i, pivot_row other)
{
    factor_arrays f = args->f;
    bool cholesky = args->rules.cholesky;
    entry_pairs lower = {0, i, other.edge, other.diagonal};
    entry_pairs upper = {i + 1, t.length, other.diagonal + 1, other.edge};
    entry_pairs p = cholesky ? lower : upper;
    bool by_own = (p.other_end - p.other) / 8 > p.own_end - p.own;
    idx_t count = by_own ? p.own_end - p.own : p.other_end - p.other;

    val_t pivot = peek(&f.values[other.diagonal]), sum = val_zero();
    match m = find_match(f, t, p, by_own, t.lane);
    while (is_unset(pivot) || is_unset(m.value)) {
        pivot = peek(&f.values[other.diagonal]);
        if (is_unset(m.value))
            m.value = peek(&f.values[m.other]);
    }
    val_t l = cholesky ? val_zero() : val_div(t.values[i], pivot);
    for (idx_t n = t.lane;;) {
        if (m.own >= 0 && cholesky)
            sum = val_fma(t.values[m.own], val_conj(m.value), sum);
        else if (m.own >= 0)
            t.values[m.own] = val_less(t.values[m.own], l, m.value);
        n += t.lanes;
        if (n >= count)
            break;
        for (m = find_match(f, t, p, by_own, n); is_unset(m.value);)
            m.value = peek(&f.values[m.other]);
    }
    for (int stride = 1; cholesky && stride < t.lanes; stride *= 2)
        sum = val_add(sum, shuffle_value(t.mask, sum, stride));
    if (cholesky && t.lane == 0)
        t.values[i] = l = val_scale(1 / val_re(pivot), val_sub(t.values[i], sum));
    team_barrier(t.mask);
    return l;
}

INLINE void finish_entry(const factor_flow_args *args, team t, idx_t i, val_t value)
{
    publish(&args->f.values[t.first + i], value);
    if (!val_is_finite(value))
        blame_row(&args->f.outcome[FACTOR_NOT_FINITE], args->rules.rows, t.row);
}

INLINE void factor_team_row(const factor_flow_args *args, team t)
{
    real_t squares = 0;
    pivot_row next = pivot_row_of(args, t.columns[0]);
    for (idx_t i = 0; i < t.below; i++) {
        pivot_row other = next;
        next = pivot_row_of(args, t.columns[i + 1]);
        val_t l = eliminate(args, t, i, other);
        squares += val_abs2(l);
        if (t.lane == 0)
            finish_entry(args, t, i, l);
    }
    for (idx_t i = t.below + t.lane; i < t.length; i += t.lanes) {
        val_t value = t.values[i];
        if (args->rules.cholesky)
            value = val_make(val_re(value) - squares, 0);
        finish_entry(args, t, i,
                     i == t.below ? settle_pivot(args->f, args->rules, t.row, value) : value);
    }
}

INLINE team form_team(const factor_flow_args *args, seat own, factor_shared *shared)
{
    factor_arrays f = args->f;
    int leader = thread_id() - own.lane;
    idx_t row = args->levels.rows ? args->levels.rows[own.position] : own.position;
    idx_t first = f.offsets[row];
    team t = {row,
              first,
              f.diagonals[row] - first,
              f.offsets[row + 1] - first,
              &shared->values[leader * FACTOR_ROOM],
              &shared->columns[leader * FACTOR_ROOM],
              own.lane,
              own.lanes,
              0xffffffffU >> (LEVEL_SLICE - own.lanes) << leader % LEVEL_SLICE};
    if (t.length > FACTOR_LONGEST_SHARED) {
        t.values = &args->scratch[first];
        t.columns = &f.columns[first];
    } else {
        for (idx_t i = t.lane; i < t.length; i += t.lanes)
            shared->columns[leader * FACTOR_ROOM + i] = f.columns[first + i];
    }
    load_row(f, args->rules, row, t.values, t.lane, t.lanes);
    return t;
}

INLINE void factor_flow(const factor_flow_args *args, factor_shared *shared)
{
    level_arrays levels = args->levels;
    int64_t slice = (int64_t)draw_ticket(args->ticket, &shared->ticket) * FACTOR_FLOW_SLICES;
    slice += thread_id() / LEVEL_SLICE;
    seat own = {0, slice < args->slices ? (idx_t)slice : -1, thread_id() % LEVEL_SLICE,
                LEVEL_SLICE};
    idx_t gate = -1;
    if (levels.rows)
        own = seat_in(levels, slice, args->slices);
    if (levels.rows && thread_id() == 0)
        gate = position_in(levels, own, own.level - args->gate_levels);
    team t = {0};
    if (own.position >= 0)
        t = form_team(args, own, shared);
    pass_gate(gate < 0 ? NULL : &args->f.values[args->f.diagonals[levels.rows[gate]]]);
    if (own.position >= 0)
        factor_team_row(args, t);
}
GROUP_KERNEL(factor_flow, GROUP_SIZE, factor_shared)
