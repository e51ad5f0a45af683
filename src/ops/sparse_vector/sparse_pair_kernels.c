/* For axpby, y has been scaled by beta before. Variants: both. Devices: any. */
#include "ops/sparse_vector/sparse_pair_kernels.h"

INLINE GLOBAL val_t *partner(const pair_args *a, int64_t k)
{
    return &a->y[(a->indices[k] - a->base) * a->y_step];
}

INLINE void pair_update(const pair_args *a, int64_t k)
{
    GLOBAL val_t *x = &a->x[k], *y = partner(a, k);
    if (a->action == PAIR_GATHER) {
        *x = *y;
    } else if (a->action == PAIR_SCATTER) {
        *y = *x;
    } else if (a->action == PAIR_AXPBY) {
        *y = val_fma(val_of_scalar(a->alpha_at, a->alpha), *x, *y);
    } else {
        val_t c = val_of_scalar(a->alpha_at, a->alpha), s = val_of_scalar(a->beta_at, a->beta);
        val_t old_x = *x, old_y = *y;
        *x = val_fma(c, old_x, val_mul(s, old_y));
        *y = val_sub(val_mul(c, old_y), val_mul(s, old_x));
    }
}
MAP_KERNEL(pair_update)

INLINE bool pair_dot_begin(pair_args *a)
{
    (void)a;
    return true;
}

INLINE sums_t pair_dot(const pair_args *a, int64_t k)
{
    val_t x = a->action == PAIR_CONJUGATE_DOT ? val_conj(a->x[k]) : a->x[k];
    return sums_of(val_mul(x, *partner(a, k)), 0, 0);
}

INLINE void pair_dot_finish(const pair_args *a, sums_t sums)
{
    *a->dot = sums.dot;
}
REDUCE_KERNEL(pair_dot)

#ifdef LAC_CPU_CODE
INLINE void pair_reference(const pair_args *a)
{
    val_t dot = val_zero();
    for (int64_t k = 0; k < a->entries; k++) {
        if (a->dot)
            dot = val_add(dot, pair_dot(a, k).dot);
        else
            pair_update(a, k);
    }
    if (a->dot)
        *a->dot = dot;
}
SERIAL_KERNEL(pair_reference)
#endif
