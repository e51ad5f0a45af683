/* Triangular and tridiagonal solves, for one right-hand side or many. */
#ifndef LACUNA_TRIANGULAR_H
#define LACUNA_TRIANGULAR_H

#include "lacuna/matrix.h"
#include "lacuna/plan.h"
#include "lacuna/validate.h"

LAC_BEGIN_DECLS

/* The system op(T) X = alpha B, where T is a triangle of the square matrix A. A's other entries are
 * ignored. Zero in any field is the default, and so is a NULL pointer to the options. */
typedef struct {
    lac_triangle triangle; /* of A, before op is applied */
    bool unit_diagonal;    /* T has ones on its diagonal, whatever A stores there */
    lac_op op;
    int64_t columns; /* of B, if known: spares some plans a second analysis at their first solve */
} lac_trsv_options;

/* One solve, with no plan to keep. B and X have any number of columns and either order. They are
 * the same elements, for a solve in place, or do not overlap.
 *
 * A pivot that is zero or absent is LAC_ERROR_ZERO_PIVOT, and leaves B as it was. */
LAC_API lac_status lac_trsv(const lac_trsv_options *system, lac_scalar alpha, const lac_matrix *a,
                            const lac_dense *b, lac_dense *x);

/* Analyses T's pattern once; new values reuse the analysis. The pivots are checked now, and again
 * by each solve for which they may have changed, unless that solve is part of a graph. */
LAC_API lac_status lac_trsv_plan(const lac_trsv_options *system, const lac_matrix *a,
                                 const lac_plan_options *options, lac_plan **plan);
LAC_API lac_status lac_trsv_execute(lac_plan *plan, lac_scalar alpha, const lac_dense *b,
                                    lac_dense *x);

/* Checks that each entry of alpha B - op(T) X is one that rounding explains, wherever X was
 * computed. `verdict` may be NULL. */
LAC_API lac_status lac_validate_trsv(const lac_trsv_options *system, lac_scalar alpha,
                                     const lac_matrix *a, const lac_dense *b, const lac_dense *x,
                                     lac_verdict *verdict);

/* Overwrites B with the solution of the tridiagonal equations
 *
 *     lower[i] x[i - 1] + diagonal[i] x[i] + upper[i] x[i + 1] = b[i],
 *
 * by elimination with partial pivoting. The first element of `lower` and the last of `upper` are
 * ignored. Each of the three has B's rows, and either one column, which serves every column of B,
 * or one for each: a batch of systems, strided if column-major and interleaved if row-major.
 *
 * An exactly singular system is LAC_ERROR_ZERO_PIVOT, and leaves all of B as it was. */
LAC_API lac_status lac_gtsv(const lac_dense *lower, const lac_dense *diagonal,
                            const lac_dense *upper, lac_dense *b);

/* A plan holds the workspace for right-hand sides of B's shape and type, and any coefficients. */
LAC_API lac_status lac_gtsv_plan(const lac_dense *b, const lac_plan_options *options,
                                 lac_plan **plan);
LAC_API lac_status lac_gtsv_execute(lac_plan *plan, const lac_dense *lower,
                                    const lac_dense *diagonal, const lac_dense *upper,
                                    lac_dense *b);

/* The row, from 0, of the calling thread's latest LAC_ERROR_ZERO_PIVOT from a call of this header
 * or of factor.h; -1 before the first. */
LAC_API int64_t lac_last_zero_pivot(void);

LAC_END_DECLS
#endif
