#ifndef LAC_OPS_TRSV_CPU_KERNELS_H
#define LAC_OPS_TRSV_CPU_KERNELS_H

#include "ops/trsv/sweeps.h"

/* A copy of a triangle without its diagonal. Within each block of the sweeps, rows that do not
 * depend on each other stand side by side, so that their latencies overlap. */
typedef struct {
    idx_t *rows, *offsets, *columns;
    val_t *values;
    val_t *inverses; /* of the pivots; NULL for a unit diagonal */
} packed_triangle;

typedef struct {
    csr_arrays a;
    packed_triangle packed;
    trsv_vectors vectors;
    const sweep_plan *sweeps;
    idx_t *fault;
    int64_t count;
    triangle_shape shape;
    trsv_layout layout;
    int op; /* for the reference */
} trsv_cpu_args, trsv_reference_args, trsv_csr_args, trsv_packed_args, trsv_pack_values_args,
    trsv_pack_order_args, trsv_pack_columns_args;

KERNEL_BY_BOTH(trsv_reference);

/* With a pipeline, the parts share its sweeps; without one, the columns. */
KERNEL_BY_BOTH(trsv_csr);
KERNEL_BY_BOTH(trsv_packed);

/* Orders the rows and leaves their lengths in `offsets`; once those are scanned, copies columns. */
KERNEL_BY_INDEX(trsv_pack_order);
KERNEL_BY_INDEX(trsv_pack_columns);

/* Blames the rows whose pivots have no usable inverse. */
KERNEL_BY_BOTH(trsv_pack_values);

#endif
