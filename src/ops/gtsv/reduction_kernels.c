/* Variants: value. Devices: any. */
#include "ops/gtsv/reduction_kernels.h"

/* Where an equation has its coefficients of the joint in the middle, of those at the ends, and its
 * right-hand side. */
enum { MIDDLE = 0, LEFT = 2, RIGHT = 4, SIDE = 6, TERMS = 7 };

typedef struct {
    val_t rows[4][TERMS];
} equations;

/* Loads a link into rows `at` and `at + 1`, with its two joints in the given places. */
INLINE void load_link(const reduction_args *args, int64_t column, int64_t link, equations *e,
                      int at, int left, int right)
{
    UNROLL
    for (int r = 0; r < 2; r++) {
        val_t terms[LINK_VALUES / 2] = {val_zero(), val_zero(), val_zero(), val_zero(), val_zero()};
        if (args->links) {
            UNROLL
            for (int t = 0; t < LINK_VALUES / 2; t++)
                terms[t] = args->links[(column * args->link_count + link) * LINK_VALUES +
                                       r * LINK_VALUES / 2 + t];
        } else {
            gtsv_row row = gtsv_row_at(args->arrays, args->layout, 2 * link + r, column);
            terms[r] = row.lower;
            terms[r + 1] = row.diagonal;
            terms[r + 2] = row.upper;
            terms[4] = row.b;
        }
        UNROLL
        for (int t = 0; t < SIDE; t++)
            e->rows[at + r][t] = t / 2 == left / 2    ? terms[t % 2]
                                 : t / 2 == right / 2 ? terms[2 + t % 2]
                                                      : val_zero();
        e->rows[at + r][SIDE] = terms[4];
    }
}

/* Makes row c the pivot row of term c, with a 1 there, and clears that term in the later rows. */
INLINE void eliminate_term(const reduction_args *args, equations *e, int c, int64_t unknown)
{
    UNROLL
    for (int r = c + 1; r < 4; r++) {
        bool swap = pivot_size(e->rows[r][c]) > pivot_size(e->rows[c][c]);
        UNROLL
        for (int t = c; t < TERMS; t++) {
            val_t top = e->rows[c][t], other = e->rows[r][t];
            e->rows[c][t] = swap ? other : top;
            e->rows[r][t] = swap ? top : other;
        }
    }
    val_t pivot = gtsv_pivot(args->arrays, args->layout, unknown, e->rows[c][c]);
    UNROLL
    for (int t = c + 1; t < TERMS; t++) {
        e->rows[c][t] = val_div(e->rows[c][t], pivot);
        UNROLL
        for (int r = c + 1; r < 4; r++)
            e->rows[r][t] = val_less(e->rows[r][t], e->rows[r][c], e->rows[c][t]);
    }
}

/* Items' pivot rows are interleaved, so that a GPU's threads write side by side. */
INLINE GLOBAL val_t *kept_value(const reduction_args *args, int64_t item, int64_t step, int value)
{
    return args->kept + ((step - 1) * JOINT_VALUES + value) * args->count + item;
}

/* The whole system is now two equations in x[0] and x[2 pairs - 1]: x[-1] and x[2 pairs] are 0. */
INLINE void solve_ends(const reduction_args *args, int64_t column, const equations *e)
{
    bool swap = pivot_size(e->rows[1][LEFT + 1]) > pivot_size(e->rows[0][LEFT + 1]);
    gtsv_row first = {e->rows[0][LEFT + 1], e->rows[0][MIDDLE], val_zero(), e->rows[0][SIDE]};
    gtsv_row second = {e->rows[1][LEFT + 1], e->rows[1][MIDDLE], val_zero(), e->rows[1][SIDE]};
    gtsv_row top = swap ? second : first, other = swap ? first : second;
    val_t pivot = gtsv_pivot(args->arrays, args->layout, 0, top.lower);
    val_t u = val_div(top.diagonal, pivot), y = val_div(top.b, pivot);
    pivot = gtsv_pivot(args->arrays, args->layout, 2 * args->pairs - 1,
                       val_less(other.diagonal, other.lower, u));
    val_t last = val_div(val_less(other.b, other.lower, y), pivot);
    GLOBAL val_t *joints = args->joints + column * 2 * (args->pairs + 1);
    joints[0] = joints[2 * args->pairs + 1] = val_zero();
    joints[1] = val_less(y, u, last);
    joints[2 * args->pairs] = last;
}

INLINE void reduction_join(const reduction_args *args, int64_t item)
{
    int64_t column = item / args->joined_count, first = item % args->joined_count * REDUCTION_FAN;
    equations e;
    load_link(args, column, first, &e, 0, LEFT, MIDDLE);
    for (int64_t step = 1; step < min64(REDUCTION_FAN, args->link_count - first); step++) {
        int64_t joint = (first + step) * args->span;
        load_link(args, column, first + step, &e, 2, MIDDLE, RIGHT);
        eliminate_term(args, &e, 0, 2 * joint - 1);
        eliminate_term(args, &e, 1, 2 * joint);
        UNROLL
        for (int t = 1; t < TERMS; t++) {
            *kept_value(args, item, step, t - 1) = e.rows[0][t];
            if (t > 1)
                *kept_value(args, item, step, t + 4) = e.rows[1][t];
        }
        UNROLL
        for (int t = 0; t < 2 * TERMS; t++) { /* the new link's right end is the next middle */
            int r = t / TERMS, term = t % TERMS;
            e.rows[r][term] = term / 2 == RIGHT / 2
                                  ? val_zero()
                                  : e.rows[r + 2][term < LEFT ? term + RIGHT : term];
        }
    }
    if (args->joined_count == 1) {
        solve_ends(args, column, &e);
        return;
    }
    UNROLL
    for (int r = 0; r < 2; r++) {
        GLOBAL val_t *terms = args->joined + item * LINK_VALUES + r * LINK_VALUES / 2;
        terms[0] = e.rows[r][LEFT];
        terms[1] = e.rows[r][LEFT + 1];
        terms[2] = e.rows[r][MIDDLE];
        terms[3] = e.rows[r][MIDDLE + 1];
        terms[4] = e.rows[r][SIDE];
    }
}
MAP_KERNEL(reduction_join)

INLINE void reduction_split(const reduction_args *args, int64_t item)
{
    int64_t column = item / args->joined_count, first = item % args->joined_count * REDUCTION_FAN;
    int64_t steps = min64(REDUCTION_FAN, args->link_count - first);
    GLOBAL val_t *joints = args->joints + column * 2 * (args->pairs + 1);
    int64_t left = first * args->span, right = min64((first + steps) * args->span, args->pairs);
    val_t ends[4] = {joints[2 * left], joints[2 * left + 1], joints[2 * right],
                     joints[2 * right + 1]};
    for (int64_t step = steps - 1; step > 0; step--) {
        val_t low = *kept_value(args, item, step, SIDE - 1);
        val_t high = *kept_value(args, item, step, SIDE + 4);
        UNROLL
        for (int t = LEFT; t < SIDE; t++) {
            low = val_less(low, *kept_value(args, item, step, t - 1), ends[t - LEFT]);
            high = val_less(high, *kept_value(args, item, step, t + 4), ends[t - LEFT]);
        }
        int64_t joint = (first + step) * args->span;
        joints[2 * joint] = ends[2] = val_less(low, *kept_value(args, item, step, 0), high);
        joints[2 * joint + 1] = ends[3] = high;
    }
}
MAP_KERNEL(reduction_split)

INLINE void reduction_store(const reduction_args *args, int64_t item)
{
    int64_t column = item / args->layout.rows, row = item % args->layout.rows;
    if (!*args->arrays.fault)
        args->arrays.b[element_at(args->layout.b, row, column)] =
            args->joints[column * 2 * (args->pairs + 1) + row + 1];
}
MAP_KERNEL(reduction_store)
