/* What the methods of the tridiagonal solve share. The coefficients come with each solve, so a
 * plan's matrix is an empty one that only carries the value type. */
#ifndef LAC_OPS_GTSV_METHOD_H
#define LAC_OPS_GTSV_METHOD_H

#include "lacuna/triangular.h"
#include "ops/gtsv/system.h"
#include "ops/plan.h"

extern const lac_operation lac_gtsv_operation;
extern const lac_method lac_gtsv_reference, lac_gtsv_elimination, lac_gtsv_reduction;

lac_status lac_gtsv_check(const lac_matrix *a, const char *method, lac_verdict *verdict);

/* A plan's settings: B's shape. */
typedef struct {
    int64_t rows, columns;
    lac_value_type type;
} lac_gtsv_shape;

/* The first member of every method's state. */
typedef struct {
    void *fault;
} lac_gtsv_state;

/* What a method executes. B is not empty, and arrays.fault starts as 0. */
typedef struct {
    gtsv_arrays arrays;
    gtsv_layout layout;
} lac_gtsv_args;

/* For `analyse`, before it checks plan->memory.status. */
static inline const lac_gtsv_shape *lac_gtsv_begin(lac_plan *plan)
{
    ((lac_gtsv_state *)plan->state)->fault = lac_take(&plan->memory, 1, sizeof(int32_t));
    return plan->problem.settings;
}

#endif
