/* Variants: value. Devices: any. */
#include "solvers/krylov/bicgstab_kernels.h"
#include "solvers/entries.h"

typedef struct {
    val_t rho; /* shadowᴴ r */
    val_t alpha, beta, omega;
} bicgstab_scalars;

INLINE GLOBAL bicgstab_scalars *scalars_of(const bicgstab_args *a)
{
    return (GLOBAL bicgstab_scalars *)a->state->scalars;
}

INLINE bool bicgstab_begin(bicgstab_args *a)
{
    a->alpha = number_of(scalars_of(a)->alpha);
    a->beta = number_of(scalars_of(a)->beta);
    a->omega = number_of(scalars_of(a)->omega);
    return !a->state->stop;
}
#define bicgstab_start_begin bicgstab_begin
#define bicgstab_direction_begin bicgstab_begin
#define bicgstab_alpha_begin bicgstab_begin
#define bicgstab_half_begin bicgstab_begin
#define bicgstab_omega_begin bicgstab_begin
#define bicgstab_update_begin bicgstab_begin

INLINE sums_t bicgstab_start(const bicgstab_args *a, int64_t i)
{
    val_t r = a->r[i], shadow = a->random_shadow ? val_make(noise(i), 0) : r;
    a->shadow[i] = shadow;
    a->x[i] = a->p[i] = a->v[i] = val_zero();
    return sums_of(val_dot(shadow, r), 0, 0);
}

INLINE void bicgstab_start_finish(const bicgstab_args *a, sums_t sums)
{
    scalars_of(a)->rho = sums.dot;
}
REDUCE_KERNEL(bicgstab_start)

/* p = r + β (p - ω v) */
INLINE void bicgstab_direction(const bicgstab_args *a, int64_t i)
{
    val_t p = val_sub(a->p[i], val_mul(val_of(a->omega), a->v[i]));
    p = val_fma(val_of(a->beta), p, a->r[i]);
    a->p[i] = p;
    if (a->inverse_diagonal)
        a->y[i] = val_mul(a->inverse_diagonal[i], p);
}
VECTOR_KERNEL(bicgstab_direction)

INLINE sums_t bicgstab_alpha(const bicgstab_args *a, int64_t i)
{
    return sums_of(val_dot(a->shadow[i], a->v[i]), 0, 0);
}

INLINE void bicgstab_alpha_finish(const bicgstab_args *a, sums_t sums)
{
    scalars_of(a)->alpha = quotient(a->state, scalars_of(a)->rho, sums.dot);
}
REDUCE_KERNEL(bicgstab_alpha)

/* r -= α v */
INLINE void bicgstab_half(const bicgstab_args *a, int64_t i)
{
    val_t r = val_sub(a->r[i], val_mul(val_of(a->alpha), a->v[i]));
    a->r[i] = r;
    if (a->inverse_diagonal)
        a->z[i] = val_mul(a->inverse_diagonal[i], r);
}
VECTOR_KERNEL(bicgstab_half)

INLINE sums_t bicgstab_omega(const bicgstab_args *a, int64_t i)
{
    return sums_of(val_dot(a->t[i], a->r[i]), val_abs2(a->t[i]), 0);
}

/* t = 0 where the half step has solved the system. */
INLINE void bicgstab_omega_finish(const bicgstab_args *a, sums_t sums)
{
    scalars_of(a)->omega =
        sums.first == 0 ? val_zero() : quotient(a->state, sums.dot, val_make(sums.first, 0));
}
REDUCE_KERNEL(bicgstab_omega)

/* x += α y + ω z; r -= ω t */
INLINE sums_t bicgstab_update(const bicgstab_args *a, int64_t i)
{
    val_t omega = val_of(a->omega);
    val_t x = val_fma(val_of(a->alpha), a->y[i], val_fma(omega, a->z[i], a->x[i]));
    val_t r = val_sub(a->r[i], val_mul(omega, a->t[i]));
    a->x[i] = x;
    a->r[i] = r;
    return sums_of(val_dot(a->shadow[i], r), val_abs2(r), 0);
}

INLINE void bicgstab_update_finish(const bicgstab_args *a, sums_t sums)
{
    GLOBAL bicgstab_scalars *s = scalars_of(a);
    record_residual(a->state, REAL(sqrt)(sums.first));
    s->beta = val_mul(quotient(a->state, sums.dot, s->rho), quotient(a->state, s->alpha, s->omega));
    s->rho = sums.dot;
}
REDUCE_KERNEL(bicgstab_update)
