/* Operations between a sparse vector x and a dense vector y of its size and type. Below, x[k] is
 * an entry of x and i its index. `method` is NULL or "auto", or a name that lac_method_name gives
 * for "sparse-vector", such as "cusparse". */
#ifndef LACUNA_SPARSE_VECTOR_OPS_H
#define LACUNA_SPARSE_VECTOR_OPS_H

#include "lacuna/sparse_vector.h"

LAC_BEGIN_DECLS

/* x[k] = y[i] */
LAC_API lac_status lac_sparse_gather(const lac_dense *y, lac_sparse_vector *x, const char *method);

/* y[i] = x[k]. The rest of y stays. */
LAC_API lac_status lac_sparse_scatter(const lac_sparse_vector *x, lac_dense *y, const char *method);

/* y = alpha x + beta y, over all of y. With beta = 0, y is never read. */
LAC_API lac_status lac_sparse_axpby(lac_scalar alpha, const lac_sparse_vector *x, lac_scalar beta,
                                    lac_dense *y, const char *method);

/* (x[k], y[i]) = (c x[k] + s y[i], c y[i] - s x[k]) */
LAC_API lac_status lac_sparse_rotate(lac_scalar c, lac_scalar s, lac_sparse_vector *x, lac_dense *y,
                                     const char *method);

/* The sum of x[k] y[i], with x conjugated if `op` is LAC_ADJOINT. It waits for the result. */
LAC_API lac_status lac_sparse_dot(lac_op op, const lac_sparse_vector *x, const lac_dense *y,
                                  lac_scalar *result, const char *method);

LAC_END_DECLS
#endif
