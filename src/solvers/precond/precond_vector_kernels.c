/* Variants: value. Devices: any. */
#include "solvers/precond/precond_vector_kernels.h"
#include "solvers/entries.h"

INLINE bool always(const void *args)
{
    (void)args;
    return true;
}
#define precond_gather_begin always
#define precond_divide_begin always
#define chebyshev_step_begin always
#define precond_round_begin always

INLINE void precond_gather(const precond_gather_args *a, int64_t i)
{
    a->y[i] = a->x[a->order[i]];
}
VECTOR_KERNEL(precond_gather)

INLINE void precond_divide(const precond_divide_args *a, int64_t i)
{
    a->x[i] = val_div(a->x[i], a->inverse[i]);
}
VECTOR_KERNEL(precond_divide)

INLINE void precond_noise(const precond_noise_args *a, int64_t i)
{
    a->x[i] = val_make(noise(i), 0);
}
MAP_KERNEL(precond_noise)

INLINE void chebyshev_step(const chebyshev_step_args *a, int64_t i)
{
    val_t rest = a->first ? a->r[i] : val_sub(a->r[i], a->q[i]);
    val_t d = val_scale(val_re(val_of(a->gain)), val_mul(a->inverse[i], rest));
    if (!a->first)
        d = val_add(d, val_scale(val_re(val_of(a->keep)), a->d[i]));
    a->d[i] = d;
    a->z[i] = a->first ? d : val_add(a->z[i], d);
}
VECTOR_KERNEL(chebyshev_step)

INLINE void precond_round(const precond_round_args *a, int64_t i)
{
    real_t factor = val_re(val_of(a->factor));
    if (a->back)
        a->full[i] = factor * a->single[i];
    else
        a->single[i] = (float)(factor * a->full[i]);
}
VECTOR_KERNEL(precond_round)
