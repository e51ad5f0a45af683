/* Checks results against the serial CPU reference, entry by entry.
 *
 * An entry passes if it is no further from the reference than rounding can put it, whatever the
 * order of summation. A failure is LAC_ERROR_MISMATCH, with a message that names the worst entry.
 */
#ifndef LACUNA_VALIDATE_H
#define LACUNA_VALIDATE_H

#include "lacuna/types.h"

LAC_BEGIN_DECLS

/* The entry whose error is the largest share of its bound. */
typedef struct {
    int64_t row, col; /* from 0 */
    double error, bound;
} lac_verdict;

/* Checks that y = alpha op(A) x + beta y_before, wherever y was computed. x and y may have several
 * columns, and the operands may be in any contexts. With beta = 0, `y_before` may be NULL. So may
 * `verdict`. */
LAC_API lac_status lac_validate_spmv(lac_op op, lac_scalar alpha, const lac_matrix *a,
                                     const lac_dense *x, lac_scalar beta, const lac_dense *y_before,
                                     const lac_dense *y, lac_verdict *verdict);

/* One operation by one method. */
typedef struct {
    const char *operation, *method;
    lac_status status;   /* LAC_ERROR_UNAVAILABLE where it does not apply to this matrix */
    const char *message; /* empty for LAC_OK */
    lac_verdict verdict;
} lac_check;

/* NULL in any field, or for the options, is the default. */
typedef struct {
    const char *operation; /* by default, all */
    const char *method;    /* by default, all that A's device has */
    void (*report)(void *user, const lac_check *check);
    void *user;
} lac_validate_options;

/* Runs every operation on A, in its own format and on its own device, by every method. It reports
 * each check, and returns the first failure; LAC_ERROR_UNAVAILABLE if no check applied. */
LAC_API lac_status lac_validate(const lac_matrix *a, const lac_validate_options *options);

LAC_END_DECLS
#endif
