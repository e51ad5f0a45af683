/* The table through which the library uses SuiteSparse. The module is a file of its own, loaded on
 * demand, because parts of SuiteSparse are under the GPL and it is slow to load. It calls nothing
 * in the library. */
#ifndef LAC_SOLVERS_DIRECT_MODULE_H
#define LAC_SOLVERS_DIRECT_MODULE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Any change to this file takes a new number here. */
#define LAC_DIRECT_TABLE lac_direct_table_1

typedef enum {
    LAC_CHOLESKY,   /* Hermitian positive definite */
    LAC_LU_SPARSE,  /* left-looking: the fastest while the factors stay sparse */
    LAC_LU_FRONTAL, /* multifrontal, on dense kernels */
    LAC_QR,         /* least squares; a basic solution if the rank is deficient */
    LAC_LQ,         /* least norm, for a consistent system */
    LAC_FACTORISATIONS,
} lac_factorisation;

typedef enum {
    LAC_FACTOR_OK,
    LAC_FACTOR_SINGULAR, /* for Cholesky: not positive definite */
    LAC_FACTOR_MEMORY,
    LAC_FACTOR_FAILED,
} lac_factor_status;

/* Canonical CSR. Complex values are pairs of doubles. */
typedef struct {
    int64_t rows, cols, entries;
    void *offsets, *columns;
    double *values;
    bool is_complex;
    bool is_wide; /* indices of 64 bits, not 32: never for KLU, always for SPQR */
} lac_host_csr;

typedef struct {
    double flops;   /* of `factor` */
    double entries; /* of the factors */
    double bytes;   /* at the peak */
} lac_forecast;

/* `state` starts as `state_size` zero bytes. Between calls, only A's values may change. */
typedef struct {
    size_t state_size;
    /* A thorough analysis also tries nested dissection, where the library can. */
    lac_factor_status (*analyse)(void *state, const lac_host_csr *a, bool thorough,
                                 lac_forecast *forecast);
    lac_factor_status (*factor)(void *state, const lac_host_csr *a);
    /* b may be overwritten. */
    lac_factor_status (*solve)(void *state, const lac_host_csr *a, double *b, double *x);
    /* Follows every `analyse`, also a failed one. */
    void (*destroy)(void *state);
} lac_factoriser;

typedef struct {
    const lac_factoriser *factorisers[LAC_FACTORISATIONS];
    /* OpenBLAS keeps to one thread while more calls have said true than false. */
    void (*hold_blas_threads)(bool hold);
} lac_direct_table;

#endif
