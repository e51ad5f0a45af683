#ifndef LAC_SOLVERS_PRECOND_VECTOR_KERNELS_H
#define LAC_SOLVERS_PRECOND_VECTOR_KERNELS_H

#include "core/kernel.h"

/* y[i] = x[order[i]] */
typedef struct {
    GLOBAL const int64_t *order;
    GLOBAL const val_t *x;
    GLOBAL val_t *y;
    int64_t count;
} precond_gather_args;
KERNEL_BY_VALUE(precond_gather);

/* x[i] /= inverse[i] */
typedef struct {
    GLOBAL const val_t *inverse;
    GLOBAL val_t *x;
    int64_t count;
} precond_divide_args;
KERNEL_BY_VALUE(precond_divide);

/* x gets fixed pseudo-random values. */
typedef struct {
    GLOBAL val_t *x;
    int64_t count;
} precond_noise_args;
KERNEL_BY_VALUE(precond_noise);

/* d = keep d + gain inverse (r - q); z += d. The first step reads neither q, d nor z. */
typedef struct {
    GLOBAL const val_t *inverse, *r, *q;
    GLOBAL val_t *d, *z;
    int64_t count;
    int64_t first;
    number_t keep, gain;
} chebyshev_step_args;
KERNEL_BY_VALUE(chebyshev_step);

/* Copies real numbers times a factor, from `full` to `single` or back. */
typedef struct {
    GLOBAL real_t *full;
    GLOBAL float *single;
    int64_t count;
    int64_t back;
    number_t factor;
} precond_round_args;
KERNEL_BY_VALUE(precond_round);

#endif
