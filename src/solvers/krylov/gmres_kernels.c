/* Variants: value. Devices: any. */
#include "solvers/krylov/gmres_kernels.h"

INLINE GLOBAL val_t *small_column(const gmres_args *a, int64_t column)
{
    return a->small + column * (a->restart + 1);
}

/* The norm of the newest basis vector. */
INLINE GLOBAL real_t *norm_of(const gmres_args *a)
{
    return (GLOBAL real_t *)a->state->scalars;
}

INLINE bool gmres_normalise_begin(gmres_args *a)
{
    a->factor = real_number(a->column ? 1 / *norm_of(a) : 1);
    return !a->state->stop;
}

/* w = previous / ‖previous‖; z = M⁻¹ w if M is a diagonal. */
INLINE void gmres_normalise(const gmres_args *a, int64_t i)
{
    val_t w = val_scale(real_of(a->factor), a->previous[i]);
    a->w[i] = w;
    if (a->inverse_diagonal)
        a->z[i] = val_mul(a->inverse_diagonal[i], w);
}
VECTOR_KERNEL(gmres_normalise)

INLINE bool gmres_project_begin(gmres_args *a)
{
    if (a->state->stop)
        return false;
    if (a->previous)
        a->factor = number_of(small_column(a, GMRES_HESSENBERG + a->column)[a->row - 1]);
    return true;
}

/* One step of modified Gram-Schmidt: takes the previous vector out of w, and in the same pass
 * measures w along the next, or along itself after the last. */
INLINE sums_t gmres_project(const gmres_args *a, int64_t i)
{
    val_t w = a->w[i];
    if (a->previous) {
        w = val_sub(w, val_mul(val_of(a->factor), a->previous[i]));
        a->w[i] = w;
    }
    return sums_of(val_dot(a->next ? a->next[i] : w, w), 0, 0);
}

/* Makes the finished column triangular with Givens rotations. */
INLINE void rotate_column(const gmres_args *a, real_t norm)
{
    GLOBAL val_t *h = small_column(a, GMRES_HESSENBERG + a->column);
    GLOBAL val_t *g = small_column(a, GMRES_RHS);
    GLOBAL val_t *c = small_column(a, GMRES_COSINES), *s = small_column(a, GMRES_SINES);
    int64_t j = a->column;
    for (int64_t i = 0; i < j; i++) {
        val_t upper = val_add(val_dot(c[i], h[i]), val_mul(s[i], h[i + 1]));
        h[i + 1] = val_sub(val_mul(c[i], h[i + 1]), val_mul(s[i], h[i]));
        h[i] = upper;
    }
    val_t length = val_make(REAL(hypot)(val_abs(h[j]), norm), 0);
    c[j] = quotient(a->state, h[j], length);
    s[j] = quotient(a->state, val_make(norm, 0), length);
    if (a->state->stop)
        return;
    val_t rest = j ? g[j] : val_one();
    h[j] = length;
    g[j] = val_dot(c[j], rest);
    g[j + 1] = val_neg(val_mul(s[j], rest));
    *norm_of(a) = norm;
    record_residual(a->state, val_abs(g[j + 1]));
}

INLINE void gmres_project_finish(const gmres_args *a, sums_t sums)
{
    if (a->next)
        small_column(a, GMRES_HESSENBERG + a->column)[a->row] = sums.dot;
    else
        rotate_column(a, REAL(sqrt)(val_re(sums.dot)));
}
REDUCE_KERNEL(gmres_project)

/* Back substitution through the first `column` columns, in place of the right-hand side. */
INLINE void gmres_solve(const gmres_args *a)
{
    GLOBAL val_t *y = small_column(a, GMRES_RHS);
    for (int64_t j = a->column - 1; j >= 0; j--) {
        GLOBAL const val_t *h = small_column(a, GMRES_HESSENBERG + j);
        val_t yj = val_div(y[j], h[j]);
        y[j] = yj;
        for (int64_t i = 0; i < j; i++)
            y[i] = val_sub(y[i], val_mul(yj, h[i]));
    }
}
SERIAL_KERNEL(gmres_solve)

/* w = Σ y[j] previous[j], times M⁻¹ if that is a diagonal. */
INLINE void gmres_combine(const gmres_args *a, int64_t i)
{
    GLOBAL const val_t *y = small_column(a, GMRES_RHS);
    val_t sum = val_zero();
    for (int64_t j = 0; j < a->column; j++)
        sum = val_fma(y[j], a->previous[j * a->stride + i], sum);
    a->w[i] = scaled(a->inverse_diagonal, i, sum);
}
MAP_KERNEL(gmres_combine)
