/* Products of sparse and dense matrices. */
#ifndef LACUNA_SPMM_H
#define LACUNA_SPMM_H

#include "lacuna/plan.h"

LAC_BEGIN_DECLS

/* Y = alpha op(A) X + beta Y. With beta = 0, Y is never read.
 *
 * X and Y may each be in either order; row-major is the faster. If Y is a batch, A and X are each
 * a batch of the same count, or one matrix that serves all. All three are of one type, except that
 * with f16 or bf16 the sums and the scalars are f32, and Y may be too. */
LAC_API lac_status lac_spmm(lac_op op, lac_scalar alpha, const lac_matrix *a, const lac_dense *x,
                            lac_scalar beta, lac_dense *y);

/* The plan serves any operands with the shapes, types, orders and batch counts of `x` and `y`. */
LAC_API lac_status lac_spmm_plan(lac_op op, const lac_matrix *a, const lac_dense *x,
                                 const lac_dense *y, const lac_plan_options *options,
                                 lac_plan **plan);
LAC_API lac_status lac_spmm_execute(lac_plan *plan, lac_scalar alpha, const lac_dense *x,
                                    lac_scalar beta, lac_dense *y);

/* SDDMM: C = alpha op_a(A) op_b(B) + beta C, at C's stored entries alone.
 *
 * A and B are dense, and are fastest where the rows of op_a(A) and the columns of op_b(B) are
 * contiguous. C is in any format, and stored whole rather than as a triangle. */
LAC_API lac_status lac_sddmm(lac_op op_a, lac_op op_b, lac_scalar alpha, const lac_dense *a,
                             const lac_dense *b, lac_scalar beta, lac_matrix *c);

/* The plan serves any operands with the shapes and orders of `a` and `b`. */
LAC_API lac_status lac_sddmm_plan(lac_op op_a, lac_op op_b, const lac_dense *a, const lac_dense *b,
                                  lac_matrix *c, const lac_plan_options *options, lac_plan **plan);
LAC_API lac_status lac_sddmm_execute(lac_plan *plan, lac_scalar alpha, const lac_dense *a,
                                     const lac_dense *b, lac_scalar beta);

LAC_END_DECLS
#endif
