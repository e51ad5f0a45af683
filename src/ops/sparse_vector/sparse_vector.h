/* Sparse-vector operations from the inside. They need no analysis, so they have no plans: a
 * method's `execute` gets NULL for one. */
#ifndef LAC_OPS_SPARSE_VECTOR_H
#define LAC_OPS_SPARSE_VECTOR_H

#include "formats/sparse_vector.h"
#include "lacuna/sparse_vector_ops.h"
#include "ops/plan.h"
#include "ops/sparse_vector/sparse_pair_kernels.h"

extern const lac_operation lac_sparse_vector_operation;
extern const lac_method lac_sparse_vector_portable, lac_sparse_vector_reference;

/* What a method executes. */
typedef struct {
    int action; /* PAIR_GATHER, ... */
    const lac_sparse_vector_desc *x;
    const lac_dense *y;
    lac_scalar alpha, beta; /* c and s of a rotation */
    void *dot;              /* the inner product goes here, on the device */
} lac_sparse_args;

lac_status lac_sparse_vector_check(const lac_matrix *a, const char *method, lac_verdict *verdict);

#endif
