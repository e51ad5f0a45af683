/* Variants: value. Devices: any. */
#include "solvers/krylov/minres_kernels.h"

/* In the notation of Paige and Saunders. */
typedef struct {
    real_t factors[6]; /* of the next kernel that updates vectors */
    real_t alpha, beta, beta_before;
    real_t cosine, sine, delta_bar, epsilon, phi_bar;
} minres_scalars;

INLINE GLOBAL minres_scalars *scalars_of(const minres_args *a)
{
    return (GLOBAL minres_scalars *)a->state->scalars;
}

INLINE bool minres_begin(minres_args *a)
{
    UNROLL
    for (int i = 0; i < 6; i++)
        a->factors[i] = real_number(scalars_of(a)->factors[i]);
    return !a->state->stop;
}
#define minres_start_begin minres_begin
#define minres_alpha_begin minres_begin
#define minres_lanczos_begin minres_begin
#define minres_beta_begin minres_begin
#define minres_update_begin minres_begin

INLINE val_t times(const minres_args *a, int factor, val_t value)
{
    return val_scale(real_of(a->factors[factor]), value);
}

INLINE void store_lanczos(const minres_args *a, int64_t i, val_t u)
{
    a->u_other[i] = u;
    if (a->inverse_diagonal)
        a->y_other[i] = val_mul(a->inverse_diagonal[i], u);
}

INLINE void minres_start(const minres_args *a, int64_t i)
{
    a->x[i] = a->u[i] = a->w[i] = a->w_other[i] = val_zero();
    store_lanczos(a, i, a->r[i]);
}
VECTOR_KERNEL(minres_start)

INLINE sums_t minres_alpha(const minres_args *a, int64_t i)
{
    return sums_of(val_zero(), val_re(val_dot(a->y[i], a->q[i])), 0);
}

INLINE void minres_alpha_finish(const minres_args *a, sums_t sums)
{
    GLOBAL minres_scalars *s = scalars_of(a);
    real_t inverse = real_quotient(a->state, 1, s->beta);
    s->alpha = sums.first * inverse * inverse;
    s->factors[0] = inverse;
    s->factors[1] = -s->alpha * inverse;
    s->factors[2] = a->state->iterations ? -s->beta / s->beta_before : 0;
}
REDUCE_KERNEL(minres_alpha)

INLINE void minres_lanczos(const minres_args *a, int64_t i)
{
    val_t u = val_add(times(a, 0, a->q[i]), times(a, 1, a->u[i]));
    store_lanczos(a, i, val_add(u, times(a, 2, a->u_other[i])));
}
VECTOR_KERNEL(minres_lanczos)

INLINE sums_t minres_beta(const minres_args *a, int64_t i)
{
    return sums_of(val_zero(), val_re(val_dot(a->u_other[i], a->y_other[i])), 0);
}

/* Extends the QR factors of the tridiagonal matrix by a column. */
INLINE void rotate_column(const minres_args *a, real_t beta)
{
    GLOBAL minres_scalars *s = scalars_of(a);
    real_t delta = s->cosine * s->delta_bar + s->sine * s->alpha;
    real_t gamma_bar = s->sine * s->delta_bar - s->cosine * s->alpha;
    real_t inverse = real_quotient(a->state, 1, REAL(hypot)(gamma_bar, beta));
    s->factors[0] = inverse / s->beta;
    s->factors[1] = -delta * inverse;
    s->factors[2] = -s->epsilon * inverse;
    s->epsilon = s->sine * beta;
    s->delta_bar = -s->cosine * beta;
    s->cosine = gamma_bar * inverse;
    s->sine = beta * inverse;
    s->factors[3] = s->cosine * s->phi_bar;
    s->factors[4] = s->sine * s->sine;
    s->factors[5] = -s->factors[3] * inverse;
    s->phi_bar *= s->sine;
}

INLINE void minres_beta_finish(const minres_args *a, sums_t sums)
{
    GLOBAL minres_scalars *s = scalars_of(a);
    if (sums.first < 0) { /* M is not positive definite */
        a->state->stop = KRYLOV_BREAKDOWN;
        return;
    }
    real_t beta = REAL(sqrt)(sums.first);
    if (s->beta == 0) {
        s->phi_bar = beta;
        s->cosine = -1;
    } else {
        rotate_column(a, beta);
    }
    s->beta_before = s->beta;
    s->beta = beta;
}
REDUCE_KERNEL(minres_beta)

/* The new direction, the step along it, and the residual that results. */
INLINE sums_t minres_update(const minres_args *a, int64_t i)
{
    val_t w = val_add(times(a, 0, a->y[i]), times(a, 1, a->w[i]));
    w = val_add(w, times(a, 2, a->w_other[i]));
    val_t r = val_add(times(a, 4, a->r[i]), times(a, 5, a->u_other[i]));
    a->w_other[i] = w;
    a->x[i] = val_add(a->x[i], times(a, 3, w));
    a->r[i] = r;
    return sums_of(val_zero(), val_abs2(r), 0);
}

INLINE void minres_update_finish(const minres_args *a, sums_t sums)
{
    record_residual(a->state, REAL(sqrt)(sums.first));
}
REDUCE_KERNEL(minres_update)
