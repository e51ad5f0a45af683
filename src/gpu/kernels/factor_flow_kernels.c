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

/* The pivot row of entry `step` meets the team's row in the runs of pairs_of. A task is a lane's
 * part in that, or in one round of it if the runs are longer than the team. */
typedef struct {
    idx_t step;            /* -1: no task */
    bool ends;             /* it is the step's last round */
    idx_t diagonal, other; /* the pivot, and the lane's entry of its row */
    idx_t own;          /* that entry's column; once matched, its place in the team's row; or -1 */
    val_t pivot, value; /* as seen so far */
} task;

/* Tasks whose loads are in flight together. */
enum { BATCH = VAL_IS_COMPLEX && VAL_IS_DOUBLE ? 2 : 4 };

INLINE entry_pairs own_run(const factor_flow_args *args, team t, idx_t step)
{
    entry_pairs lower = {0, step, 0, 0}, upper = {step + 1, t.length, 0, 0};
    return args->rules.cholesky ? lower : upper;
}

/* The round that starts `done` entries into the run. `edge` is the pivot row's other end. */
INLINE task start_task(const factor_flow_args *args, team t, idx_t step, idx_t done, idx_t diagonal,
                       idx_t edge)
{
    factor_arrays f = args->f;
    entry_pairs p = own_run(args, t, step);
    p.other = args->rules.cholesky ? edge : diagonal + 1;
    p.other_end = args->rules.cholesky ? diagonal : edge;
    bool by_own = (p.other_end - p.other) / 8 > p.own_end - p.own; /* and leap through the other */
    idx_t left = (by_own ? p.own_end - p.own : p.other_end - p.other) - done;
    task k = {step, left <= t.lanes,           diagonal,  p.other + done + t.lane,
              -1,   peek(&f.values[diagonal]), val_zero()};
    if (t.lane >= left)
        return k;
    if (by_own) {
        idx_t column = t.columns[p.own + done + t.lane];
        k.other = lower_bound(f.columns, p.other, p.other_end - 1, column);
        if (f.columns[k.other] != column)
            return k;
    }
    k.own = f.columns[k.other];
    k.value = peek(&f.values[k.other]);
    return k;
}

INLINE void match_task(const factor_flow_args *args, team t, task *k)
{
    if (k->own < 0)
        return;
    entry_pairs p = own_run(args, t, k->step);
    idx_t at = lower_bound(t.columns, p.own, p.own_end, k->own);
    k->own = at < p.own_end && t.columns[at] == k->own ? at : -1;
    if (k->own < 0)
        k->value = val_zero();
}

INLINE void look_again(const val_t *values, task *k)
{
    if (is_unset(k->pivot))
        k->pivot = peek(&values[k->diagonal]);
    if (is_unset(k->value))
        k->value = peek(&values[k->other]);
}

INLINE void finish_entry(const factor_flow_args *args, team t, idx_t i, val_t value)
{
    publish(&args->f.values[t.first + i], value);
    if (!val_is_finite(value))
        blame_row(&args->f.outcome[FACTOR_NOT_FINITE], args->rules.rows, t.row);
}

/* What IC(0) adds up: the products of the current step, and the squares of the row of L. */
typedef struct {
    val_t products;
    real_t squares;
} row_sums;

INLINE void do_task(const factor_flow_args *args, team t, task k, row_sums *sums)
{
    val_t l = val_zero();
    if (!args->rules.cholesky) {
        l = val_div(t.values[k.step], k.pivot);
        if (k.own >= 0)
            t.values[k.own] = val_less(t.values[k.own], l, k.value);
    } else if (k.own >= 0) {
        sums->products = val_fma(t.values[k.own], val_conj(k.value), sums->products);
    }
    if (!k.ends)
        return;
    if (args->rules.cholesky) {
        val_t sum = sums->products;
        for (int stride = 1; stride < t.lanes; stride *= 2)
            sum = val_add(sum, shuffle_value(t.mask, sum, stride));
        if (t.lane == 0)
            t.values[k.step] = l = val_scale(1 / val_re(k.pivot), val_sub(t.values[k.step], sum));
        sums->products = val_zero();
        sums->squares += val_abs2(l);
    }
    if (t.lane == 0)
        finish_entry(args, t, k.step, l);
    team_barrier(t.mask);
}

/* Steps [first, last), of which there are no more than lanes: each looks up one pivot row. */
INLINE void eliminate(const factor_flow_args *args, team t, idx_t first, idx_t last, row_sums *sums)
{
    factor_arrays f = args->f;
    idx_t row = t.columns[min64(first + t.lane, last - 1)];
    idx_t diagonal = f.diagonals[row], edge = f.offsets[row + !args->rules.cholesky];
    for (idx_t step = first, done = 0; step < last;) {
        task tasks[BATCH];
        UNROLL
        for (int b = 0; b < BATCH; b++) {
            task none = {-1, false, 0, 0, -1, val_one(), val_zero()};
            tasks[b] = none;
            if (step == last)
                continue;
            int lane = (int)(step - first);
            tasks[b] = start_task(args, t, step, done, team_pick(t.mask, diagonal, lane, t.lanes),
                                  team_pick(t.mask, edge, lane, t.lanes));
            step += tasks[b].ends;
            done = tasks[b].ends ? 0 : done + t.lanes;
        }
        UNROLL
        for (int b = 0; b < BATCH; b++)
            match_task(args, t, &tasks[b]);
        UNROLL
        for (int b = 0; b < BATCH; b++) {
            while (is_unset(tasks[b].pivot) || is_unset(tasks[b].value))
                look_again(f.values, &tasks[b]);
            UNROLL
            for (int later = b + 1; later < BATCH; later++)
                look_again(f.values, &tasks[later]);
            if (tasks[b].step >= 0)
                do_task(args, t, tasks[b], sums);
        }
    }
}

INLINE void factor_team_row(const factor_flow_args *args, team t)
{
    row_sums sums = {val_zero(), 0};
    /* The odd steps come first, where there is time for them. */
    for (idx_t last = (t.below + t.lanes - 1) % t.lanes + 1; last <= t.below; last += t.lanes)
        eliminate(args, t, (idx_t)max64(last - t.lanes, 0), last, &sums);
    for (idx_t i = t.below + t.lane; i < t.length; i += t.lanes) {
        val_t value = t.values[i];
        if (args->rules.cholesky)
            value = val_make(val_re(value) - sums.squares, 0);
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
