/* Substitution in one launch; flow.h says why it is live. The time goes to the chain of levels, so
 * each thread loads its entries before their turn, and then only x is left to wait for. An x from
 * an earlier group is *far*, and comes through the L2 cache. One from this group is *near*, and
 * comes through shared memory after a barrier, which makes narrow levels several times cheaper.
 *
 * Variants: both. Devices: cuda. */
#include "gpu/kernels/trsv_flow_kernels.h"

enum { GATE_LEVELS = 3, GATE_GROUPS = 2 }; /* how long before its turn a group starts looking */

typedef struct {
    val_t x[TRSV_FLOW_THREADS]; /* by position, from `base` on */
    idx_t ticket, base;
} flow_shared;

/* A thread's share of a row. */
typedef struct {
    seat own;
    row_span span;
    idx_t base; /* the group's first position */
    const val_t *solved;
} flow_row;

typedef struct {
    val_t values[TRSV_PER_LANE], x[TRSV_PER_LANE];
    idx_t sources[TRSV_PER_LANE]; /* -1: no entry */
} batch;

/* Entries first, first + lanes, ... from the row's far end, as far as they are in [0, end). */
INLINE void load_batch(const trsv_flow_args *args, flow_row r, idx_t first, idx_t end, batch *b)
{
    UNROLL
    for (int e = 0; e < TRSV_PER_LANE; e++) {
        idx_t i = first + e * r.own.lanes, k = far_entry(args->shape, r.span, i);
        bool present = i >= 0 && i < end;
        b->sources[e] = present ? args->sources[k] : -1;
        b->values[e] = present ? args->values[k] : val_zero();
    }
}

INLINE void await_far(flow_row r, bool patient, batch *b)
{
    bool pending = false;
    UNROLL
    for (int e = 0; e < TRSV_PER_LANE; e++) {
        bool far = b->sources[e] >= 0 && b->sources[e] < r.base;
        b->x[e] = far ? peek(&r.solved[b->sources[e]]) : val_zero();
    }
    do {
        if (pending && patient)
            nap();
        UNROLL
        for (int e = 0; e < TRSV_PER_LANE; e++)
            if (is_unset(b->x[e]))
                b->x[e] = peek(&r.solved[b->sources[e]]);
        pending = false;
        UNROLL
        for (int e = 0; e < TRSV_PER_LANE; e++)
            pending |= is_unset(b->x[e]);
    } while (pending);
}

/* The products of a long row's entries before `end`, less the near ones, which lie in `near`. */
INLINE val_t sum_early(const trsv_flow_args *args, flow_row r, idx_t end, row_span *near)
{
    val_t sum = val_zero();
    for (idx_t first = r.own.lane; first < end; first += TRSV_PER_LANE * r.own.lanes) {
        batch b;
        load_batch(args, r, first, end, &b);
        await_far(r, true, &b);
        UNROLL
        for (int e = 0; e < TRSV_PER_LANE; e++) {
            if (b.sources[e] < r.base) {
                sum = val_fma(b.values[e], b.x[e], sum);
            } else {
                near->last = first + e * r.own.lanes + 1;
                near->first = (idx_t)min64(near->first, near->last - 1);
            }
        }
    }
    return sum;
}

INLINE val_t add_near(const trsv_flow_args *args, flow_row r, row_span near, const batch *b,
                      const flow_shared *shared, val_t sum)
{
    for (idx_t i = near.first; i < near.last; i += r.own.lanes) {
        idx_t k = far_entry(args->shape, r.span, i);
        if (args->sources[k] >= r.base)
            sum = val_fma(args->values[k], shared->x[args->sources[k] - r.base], sum);
    }
    UNROLL
    for (int e = 0; e < TRSV_PER_LANE; e++)
        sum = val_fma(b->values[e],
                      b->sources[e] >= r.base ? shared->x[b->sources[e] - r.base] : b->x[e], sum);
    return sum;
}

/* The first lane of each row gets the row's sum. A warp's widest row is its first. */
INLINE val_t sum_lanes(val_t sum, int lanes, int widest)
{
    for (int stride = 1; stride < widest; stride *= 2) {
        val_t other = shuffle_value(0xffffffffU, sum, stride);
        if (stride < lanes)
            sum = val_add(sum, other);
    }
    return sum;
}

INLINE const val_t *gate_of(level_arrays levels, int64_t first_slice, const val_t *solved)
{
    int64_t earlier = first_slice - GATE_GROUPS * TRSV_FLOW_SLICES;
    if (earlier < 0)
        return NULL;
    int64_t level =
        min64(levels.slice_levels[first_slice] - GATE_LEVELS, levels.slice_levels[earlier]);
    return level < 0 ? NULL : &solved[levels.bins[level * LEVEL_BINS]];
}

INLINE void trsv_flow(const trsv_flow_args *args, flow_shared *shared)
{
    level_arrays levels = args->levels;
    uint32_t ticket = (uint32_t)draw_ticket(args->ticket, &shared->ticket);
    int64_t column = ticket % (uint32_t)args->layout.columns;
    int64_t slice = (int64_t)(ticket / (uint32_t)args->layout.columns) * TRSV_FLOW_SLICES;
    val_t *solved = args->solved + column * args->shape.rows;
    const val_t *gate = gate_of(levels, slice, solved);
    idx_t level = levels.slice_levels[slice];
    idx_t last_level = levels.slice_levels[min64(slice + TRSV_FLOW_SLICES, args->slices) - 1];
    flow_row r = {
        seat_in(levels, slice + thread_id() / LEVEL_SLICE, args->slices), {0, 0, 0}, 0, solved};
    bool leads = r.own.position >= 0 && r.own.lane == 0;
    idx_t row = leads ? levels.rows[r.own.position] : 0;
    if (r.own.position >= 0)
        r.span = span_at(levels, args->shape, r.own.position);
    if (thread_id() == 0)
        shared->base = r.own.position;
    group_barrier();
    r.base = shared->base;

    idx_t length = r.span.last - r.span.first, early = length - TRSV_PER_LANE * r.own.lanes;
    row_span near = {IDX_MAX, 0, 0};
    val_t sum = sum_early(args, r, early, &near), pivot = val_one();
    batch b;
    load_batch(args, r, early + r.own.lane, length, &b);
    if (leads) {
        val_t alpha = val_of_scalar(args->vectors.alpha, args->layout.alpha);
        sum =
            val_sub(sum, val_mul(alpha, args->vectors.b[element_at(args->layout.b, row, column)]));
        pivot = args->shape.unit ? pivot : args->values[r.span.pivot];
    }
    val_t inverse = val_div(val_neg(val_one()), pivot);
    bool inverts = inverse_serves(inverse);
    int widest = warp_first(r.own.lanes);

    pass_gate(gate);
    await_far(r, false, &b);
    for (;; level++) {
        if (r.own.level == level) {
            sum = sum_lanes(add_near(args, r, near, &b, shared, sum), r.own.lanes, widest);
            sum = inverts ? val_mul(sum, inverse) : val_div(val_neg(sum), pivot);
            if (leads) {
                publish(&solved[r.own.position], sum);
                shared->x[r.own.position - r.base] = sum;
            }
        }
        if (level == last_level)
            break;
        group_barrier();
    }
    if (leads)
        args->vectors.x[element_at(args->layout.x, row, column)] = sum;
}
GROUP_KERNEL(trsv_flow, TRSV_FLOW_THREADS, flow_shared)
