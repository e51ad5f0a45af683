#ifndef LAC_SOLVERS_AMG_STRENGTH_KERNELS_H
#define LAC_SOLVERS_AMG_STRENGTH_KERNELS_H

#include "ops/csr_arrays.h"

/* The matrix of nodes, which holds the Frobenius norms of A's blocks, and its scales. */
typedef struct {
    csr_arrays a;
    GLOBAL const idx_t *offsets, *columns;
    GLOBAL const real_t *row_scales;
    GLOBAL val_t *norms;
    GLOBAL real_t *scales;
    int64_t count;
    int64_t block;
} condense_blocks_args;
KERNEL_BY_BOTH(condense_blocks);

/* The coupling of nodes i and j is |a[i, j]| / √|a[i, i] a[j, j]|. It is strong if it reaches
 * `share` of the largest coupling of i, and of j. */
typedef struct {
    csr_arrays a;
    GLOBAL const real_t *scales;
    GLOBAL real_t *largest;
    GLOBAL idx_t *offsets, *columns; /* of the strong ones; NULL columns while counting */
    int64_t count;
    number_t share;
} strength_args, largest_coupling_args, list_strong_args;
KERNEL_BY_BOTH(largest_coupling);
KERNEL_BY_BOTH(list_strong);

/* A node without an aggregate takes that of the neighbour that it is most coupled to. */
typedef struct {
    csr_arrays a;
    GLOBAL const real_t *scales;
    GLOBAL const idx_t *before;
    GLOBAL idx_t *after;
    int64_t count;
} join_closest_args;
KERNEL_BY_BOTH(join_closest);

#endif
