/* Incomplete factorisations with no fill: ILU(0) and IC(0).
 *
 * A factor is a snapshot of A's values. It keeps its analysis, and lac_factor_update renews it. */
#ifndef LACUNA_FACTOR_H
#define LACUNA_FACTOR_H

#include "lacuna/triangular.h"

LAC_BEGIN_DECLS

typedef struct lac_factor lac_factor;

/* Zero in any field is the default, and so is a NULL pointer to the options. */
typedef struct {
    const char *method; /* "auto", or a name from lac_method_name for "ilu0" or "ic0" */
    double shift;       /* factors A + shift diag(A) */

    /* If positive, replaces each pivot that is absent or no larger than `boost_tolerance`: in
     * magnitude for ILU(0), in value and before its square root is taken for IC(0). */
    double boost;
    double boost_tolerance;
} lac_factor_options;

/* L U = A on the pattern of A, with ones on L's diagonal and no pivoting. A pivot that is zero or
 * absent, or a row that is not finite, is LAC_ERROR_ZERO_PIVOT; see lac_last_zero_pivot. */
LAC_API lac_status lac_ilu0(const lac_matrix *a, const lac_factor_options *options,
                            lac_factor **factor);

/* L Lᴴ = A on the pattern of A's lower triangle, which is all that it reads. A pivot that is not
 * positive is LAC_ERROR_ZERO_PIVOT too. */
LAC_API lac_status lac_ic0(const lac_matrix *a, const lac_factor_options *options,
                           lac_factor **factor);

/* Factors A's current values. A failure leaves the factor as it was. */
LAC_API lac_status lac_factor_update(lac_factor *factor);

/* Solves L U X = B or L Lᴴ X = B, with operands as for lac_trsv. The first call analyses the two
 * triangles; later ones can be captured. */
LAC_API lac_status lac_factor_solve(lac_factor *factor, const lac_dense *b, lac_dense *x);

/* The factors as one CSR matrix: L below the diagonal and U on and above it, or IC(0)'s L. The
 * factor owns it, and replaces it only in an update that finds a new pattern in A. */
LAC_API const lac_matrix *lac_factor_matrix(const lac_factor *factor);

/* The factorisation's own plan, for lac_plan_method and lac_plan_bytes. */
LAC_API const lac_plan *lac_factor_plan(const lac_factor *factor);

/* How many of the present pivots `boost` replaced. */
LAC_API int64_t lac_factor_boosted(const lac_factor *factor);

/* Checks that the factors' product equals A's current values on their pattern, up to rounding and
 * to the shift and boosts that were asked for. `verdict` may be NULL. */
LAC_API lac_status lac_validate_factor(const lac_factor *factor, lac_verdict *verdict);

LAC_API void lac_factor_free(lac_factor *factor);

LAC_END_DECLS
#endif
