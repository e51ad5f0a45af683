/* Variants: value. Devices: any. */
#include "solvers/krylov/lsmr_kernels.h"

/* In the notation of Fong and Saunders. */
typedef struct {
    real_t factors[4]; /* of the next kernel */
    real_t alpha, beta;
    real_t alpha_bar, zeta, zeta_bar, rho, rho_bar, c_bar, s_bar;
    real_t beta_dd, beta_d, rho_d, tau_tilde, theta_tilde; /* for ‖r‖ */
} lsmr_scalars;

INLINE GLOBAL lsmr_scalars *scalars_of(const lsmr_args *a)
{
    return (GLOBAL lsmr_scalars *)a->state->scalars;
}

INLINE bool lsmr_begin(lsmr_args *a)
{
    UNROLL
    for (int i = 0; i < 4; i++)
        a->factors[i] = real_number(scalars_of(a)->factors[i]);
    return !a->state->stop;
}
#define lsmr_left_begin lsmr_begin
#define lsmr_update_begin lsmr_begin

INLINE val_t times(const lsmr_args *a, int factor, val_t value)
{
    return val_scale(real_of(a->factors[factor]), value);
}

/* A vanishing Golub-Kahan vector ends the process with the exact answer. */
INLINE real_t inverse_or_zero(real_t norm)
{
    return norm > 0 ? 1 / norm : 0;
}

/* u = A z / α - α u / β */
INLINE sums_t lsmr_left(const lsmr_args *a, int64_t i)
{
    val_t u = val_add(times(a, 0, a->q[i]), times(a, 1, a->u[i]));
    a->u[i] = u;
    return sums_of(val_zero(), val_abs2(u), 0);
}

INLINE void lsmr_left_finish(const lsmr_args *a, sums_t sums)
{
    GLOBAL lsmr_scalars *s = scalars_of(a);
    s->beta = REAL(sqrt)(sums.first);
    s->factors[0] = inverse_or_zero(s->beta);
    s->factors[1] = -s->beta * inverse_or_zero(s->alpha);
}
REDUCE_KERNEL(lsmr_left)

INLINE bool lsmr_right_begin(lsmr_args *a)
{
    bool running = lsmr_begin(a);
    if (a->starting)
        a->factors[0] = real_number(1);
    return running;
}

/* v = C Aᴴu / β - β v / α */
INLINE sums_t lsmr_right(const lsmr_args *a, int64_t i)
{
    val_t v = val_add(times(a, 0, scaled(a->inverse_diagonal, i, a->q[i])), times(a, 1, a->v[i]));
    a->v[i] = v;
    return sums_of(val_zero(), val_abs2(v), 0);
}

/* Both QR factorisations grow by a column, and so does the one that estimates ‖r‖. */
INLINE void rotate_column(GLOBAL lsmr_scalars *s)
{
    real_t rho = REAL(hypot)(s->alpha_bar, s->beta), c = s->alpha_bar / rho, sine = s->beta / rho;
    real_t theta = sine * s->alpha, theta_bar = s->s_bar * rho;
    real_t rho_bar = REAL(hypot)(s->c_bar * rho, theta), zeta_before = s->zeta;
    s->alpha_bar = c * s->alpha;
    s->c_bar *= rho / rho_bar;
    s->s_bar = theta / rho_bar;
    s->zeta = s->c_bar * s->zeta_bar;
    s->zeta_bar *= -s->s_bar;
    s->factors[0] = -(theta_bar / s->rho_bar) * (rho / s->rho);
    s->factors[1] = s->zeta / rho / rho_bar;
    s->factors[2] = -theta / rho;
    s->rho = rho;
    s->rho_bar = rho_bar;

    real_t rho_tilde = REAL(hypot)(s->rho_d, theta_bar);
    real_t c_tilde = s->rho_d / rho_tilde, s_tilde = theta_bar / rho_tilde;
    s->tau_tilde = (zeta_before - s->theta_tilde * s->tau_tilde) / rho_tilde;
    s->theta_tilde = s_tilde * rho_bar;
    s->rho_d = c_tilde * rho_bar;
    s->beta_d = c_tilde * c * s->beta_dd - s_tilde * s->beta_d;
    s->beta_dd *= -sine;
}

INLINE void lsmr_right_finish(const lsmr_args *a, sums_t sums)
{
    GLOBAL lsmr_scalars *s = scalars_of(a);
    s->alpha = REAL(sqrt)(sums.first);
    s->factors[3] = inverse_or_zero(s->alpha);
    if (!a->starting) {
        rotate_column(s);
        return;
    }
    s->alpha_bar = s->zeta_bar = s->alpha;
    s->beta = s->rho = s->rho_bar = s->c_bar = s->beta_dd = s->rho_d = 1;
    if (s->alpha == 0)
        a->state->stop = KRYLOV_CONVERGED;
}
REDUCE_KERNEL(lsmr_right)

/* The directions and the step. It sums nothing, but its finish may stop the method only once x has
 * taken that step. */
INLINE sums_t lsmr_update(const lsmr_args *a, int64_t i)
{
    val_t z = scaled(a->inverse_diagonal, i, a->v[i]);
    val_t h = a->h[i], h_bar = val_add(h, times(a, 0, a->h_bar[i]));
    a->h_bar[i] = h_bar;
    a->x[i] = val_add(a->x[i], times(a, 1, h_bar));
    a->h[i] = val_add(times(a, 3, z), times(a, 2, h));
    if (a->inverse_diagonal)
        a->z[i] = z;
    return sums_zero();
}

INLINE void lsmr_update_finish(const lsmr_args *a, sums_t sums)
{
    (void)sums;
    GLOBAL lsmr_scalars *s = scalars_of(a);
    s->factors[0] = inverse_or_zero(s->alpha);
    s->factors[1] = -s->alpha * inverse_or_zero(s->beta);
    if (a->starting)
        return;
    real_t tau = (s->zeta - s->theta_tilde * s->tau_tilde) / s->rho_d;
    real_t residual = REAL(hypot)(s->beta_d - tau, s->beta_dd);
    record_residual(a->state, residual);
    if (REAL(fabs)(s->zeta_bar) <= real_of(a->state->slope_target) * residual)
        a->state->stop = KRYLOV_CONVERGED;
}
REDUCE_KERNEL(lsmr_update)
