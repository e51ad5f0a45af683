/* A whole BiCGStab solve for each small system, by a team: one thread on the CPU, one group of
 * BATCH_LANES on a GPU. A lane owns every LANES-th row.
 *
 * Variants: both. Devices: any. */
#include "solvers/batch/batch_kernels.h"
#include "solvers/entries.h"

typedef struct {
    sums_t sums[BATCH_LANES];
} team_scratch;

#ifdef LAC_CPU_CODE
#define LANES 1
#define LANE 0
#define team_barrier()
#else
#define LANES BATCH_LANES
#define LANE thread_id()
#define team_barrier() group_barrier()
#endif

#define EACH_ROW(i) for (idx_t i = LANE; i < s->rows; i += LANES)

/* Every lane gets the same sums. */
INLINE sums_t team_sums(sums_t sums, LOCAL team_scratch *scratch)
{
#ifdef HAS_SHUFFLE
    (void)scratch; /* within a warp, lanes_sum needs none and leaves the sum in each lane */
    return sums_of(lanes_sum(sums.dot, LANES, 0), lanes_sum_real(sums.first, LANES, 0),
                   lanes_sum_real(sums.second, LANES, 0));
#else
    scratch->sums[LANE] = sums;
    team_barrier();
    sums = scratch->sums[0];
    for (int lane = 1; lane < LANES; lane++)
        sums = sums_add(sums, scratch->sums[lane]);
    team_barrier();
    return sums;
#endif
}

typedef struct {
    idx_t rows;
    GLOBAL const idx_t *offsets, *columns;
    GLOBAL const val_t *values;
    GLOBAL val_t *b, *x, *inverse, *r, *shadow, *p, *v, *y, *t;
} small_system;

INLINE val_t row_times(const small_system *s, idx_t i, GLOBAL const val_t *x)
{
    val_t sum = val_zero();
    for (idx_t k = s->offsets[i]; k < s->offsets[i + 1]; k++)
        sum = val_fma(s->values[k], x[s->columns[k]], sum);
    return sum;
}

INLINE val_t ratio_or_zero(val_t a, val_t b)
{
    return val_is_zero(b) ? val_zero() : val_div(a, b);
}

/* Iterates until ‖r‖² ≤ goal, and returns the number of iterations. */
INLINE int32_t iterate(const small_system *s, real_t goal, int64_t limit,
                       LOCAL team_scratch *scratch)
{
    sums_t sums = sums_zero();
    team_barrier();
    EACH_ROW(i)
    {
        val_t r = s->r[i] = s->shadow[i] = val_sub(s->b[i], row_times(s, i, s->x));
        s->p[i] = s->v[i] = val_zero();
        sums.first += val_abs2(r);
    }
    sums = team_sums(sums, scratch);
    team_barrier();
    val_t rho = val_make(sums.first, 0), beta = val_zero(), omega = val_zero();
    int32_t iterations = 0;
    for (; iterations < limit && sums.first > goal && !val_is_zero(rho); iterations++) {
        EACH_ROW(i)
        {
            s->p[i] = val_fma(beta, val_sub(s->p[i], val_mul(omega, s->v[i])), s->r[i]);
            s->y[i] = val_mul(s->inverse[i], s->p[i]);
        }
        team_barrier();
        sums = sums_zero();
        EACH_ROW(i)
        {
            s->v[i] = row_times(s, i, s->y);
            sums.dot = val_fma(val_conj(s->shadow[i]), s->v[i], sums.dot);
        }
        val_t alpha = ratio_or_zero(rho, team_sums(sums, scratch).dot);
        team_barrier();
        EACH_ROW(i)
        {
            s->x[i] = val_fma(alpha, s->y[i], s->x[i]);
            s->r[i] = val_sub(s->r[i], val_mul(alpha, s->v[i]));
            s->y[i] = val_mul(s->inverse[i], s->r[i]);
        }
        team_barrier();
        sums = sums_zero();
        EACH_ROW(i)
        {
            val_t t = s->t[i] = row_times(s, i, s->y);
            sums = sums_add(sums, sums_of(val_mul(val_conj(t), s->r[i]), val_abs2(t), 0));
        }
        sums = team_sums(sums, scratch);
        omega = ratio_or_zero(sums.dot, val_make(sums.first, 0));
        sums = sums_zero();
        EACH_ROW(i)
        {
            s->x[i] = val_fma(omega, s->y[i], s->x[i]);
            val_t r = s->r[i] = val_sub(s->r[i], val_mul(omega, s->t[i]));
            sums = sums_add(sums, sums_of(val_mul(val_conj(s->shadow[i]), r), val_abs2(r), 0));
        }
        sums = team_sums(sums, scratch);
        team_barrier();
        beta = val_mul(val_div(sums.dot, rho), ratio_or_zero(alpha, omega));
        rho = sums.dot;
    }
    return iterations;
}

/* The sums of squares of the true residual (as `dot`), of D⁻¹r and of x. Each row's backward error
 * is left in t. */
INLINE sums_t audit(const small_system *s, LOCAL team_scratch *scratch)
{
    sums_t sums = sums_zero();
    EACH_ROW(i)
    {
        val_t r = val_sub(s->b[i], row_times(s, i, s->x));
        real_t bound = val_size(s->b[i]);
        for (idx_t k = s->offsets[i]; k < s->offsets[i + 1]; k++)
            bound += val_size(val_mul(s->values[k], s->x[s->columns[k]]));
        s->t[i] = val_make(val_is_zero(r) ? 0 : val_size(r) / bound, 0);
        sums = sums_add(sums, sums_of(val_make(val_abs2(r), 0), val_abs2(val_mul(s->inverse[i], r)),
                                      val_abs2(s->x[i])));
    }
    return team_sums(sums, scratch);
}

/* Loads b and x, divided by a power of two near b's size, which it returns. */
INLINE real_t load(const batch_args *a, const small_system *s, GLOBAL const val_t *b,
                   GLOBAL const val_t *x, real_t *b_squared, LOCAL team_scratch *scratch)
{
    sums_t sums = sums_zero();
    EACH_ROW(i)
    sums.first += val_size(b[i * a->b_steps.row]);
    real_t size = team_sums(sums, scratch).first;
    real_t scale = size > 0 ? REAL(ldexp)((real_t)1, REAL(ilogb)(size)) : 1;
    sums = sums_zero();
    EACH_ROW(i)
    {
        s->b[i] = val_scale(1 / scale, b[i * a->b_steps.row]);
        s->x[i] = size > 0 ? val_scale(1 / scale, x[i * a->x_steps.row]) : val_zero();
        val_t diagonal = entry_at(s->offsets, s->columns, s->values, i, i);
        s->inverse[i] = a->jacobi ? val_div(val_one(), diagonal) : val_one();
        sums.first += val_abs2(s->b[i]);
    }
    *b_squared = team_sums(sums, scratch).first;
    return scale;
}

INLINE void solve_system(const batch_args *a, small_system *s, int64_t system,
                         LOCAL team_scratch *scratch)
{
    int64_t member = system / a->rhs_columns, column = system % a->rhs_columns;
    s->offsets = a->offsets + member * a->offsets_stride;
    s->columns = a->columns + member * a->columns_stride;
    s->values = a->values + member * a->values_stride;
    GLOBAL const val_t *b = a->b + member * a->b_steps.member + column * a->b_steps.column;
    GLOBAL val_t *x = a->x + member * a->x_steps.member + column * a->x_steps.column;
    real_t b_squared = 0, scale = load(a, s, b, x, &b_squared, scratch);

    real_t rtol = val_re(val_of(a->rtol)), accuracy = val_re(val_of(a->accuracy));
    real_t target = (accuracy > 0 && accuracy < rtol ? accuracy : rtol) / 4;
    int32_t iterations = iterate(s, target * target * b_squared, a->limit, scratch);
    sums_t squares = audit(s, scratch);
    real_t residual =
        b_squared == 0 ? val_re(squares.dot) : REAL(sqrt)(val_re(squares.dot) / b_squared);
    real_t x_size = REAL(sqrt)(squares.second) * scale;
    bool in_range = b_squared == 0 || (x_size <= REAL_MAX && x_size >= REAL_MIN / REAL_EPSILON);
    bool solved = in_range && residual <= rtol &&
                  (accuracy == 0 || squares.first <= accuracy * accuracy * squares.second);
    EACH_ROW(i)
    if (solved)
        x[i * a->x_steps.row] = val_scale(scale, s->x[i]);
    team_barrier();
    if (LANE == 0) {
        real_t backward = 0;
        for (idx_t i = 0; i < s->rows; i++)
            backward = val_re(s->t[i]) > backward ? val_re(s->t[i]) : backward;
        batch_outcome outcome = {solved, iterations, magnitude_of(residual),
                                 magnitude_of(backward)};
        a->outcomes[system] = outcome;
    }
    team_barrier();
}

INLINE void solve_share(const batch_args *a, int64_t team, LOCAL team_scratch *scratch)
{
    int64_t n = a->rows;
    GLOBAL val_t *w = a->work + team * BATCH_VECTORS * n;
    small_system s = {(idx_t)n,  a->offsets, a->columns, a->values, w,         w + n,    w + 2 * n,
                      w + 3 * n, w + 4 * n,  w + 5 * n,  w + 6 * n, w + 7 * n, w + 8 * n};
    for (int64_t system = team; system < a->systems; system += a->count)
        solve_system(a, &s, system, scratch);
}

#ifdef LAC_CPU_CODE
INLINE void batch_solve(const batch_args *a, int64_t part)
{
    team_scratch scratch;
    solve_share(a, part, &scratch);
}
PARTS_KERNEL(batch_solve)
#else
INLINE void batch_group_solve(const batch_args *a, LOCAL team_scratch *scratch)
{
    solve_share(a, group_id(), scratch);
}
#endif
GROUP_KERNEL(batch_group_solve, BATCH_LANES, team_scratch)
