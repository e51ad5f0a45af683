/* y = alpha op(A) x + beta y.
 *
 * x and y are vectors of A's value type that do not overlap. With beta = 0, y is never read. */
#ifndef LACUNA_SPMV_H
#define LACUNA_SPMV_H

#include "lacuna/plan.h"

LAC_BEGIN_DECLS

/* One product, with no plan to keep. */
LAC_API lac_status lac_spmv(lac_op op, lac_scalar alpha, const lac_matrix *a, const lac_dense *x,
                            lac_scalar beta, lac_dense *y);

/* Analyses A once, for the fastest repeated products. */
LAC_API lac_status lac_spmv_plan(lac_op op, const lac_matrix *a, const lac_plan_options *options,
                                 lac_plan **plan);
LAC_API lac_status lac_spmv_execute(lac_plan *plan, lac_scalar alpha, const lac_dense *x,
                                    lac_scalar beta, lac_dense *y);

LAC_END_DECLS
#endif
