/* Triangular solves from the inside. */
#ifndef LAC_OPS_TRSV_H
#define LAC_OPS_TRSV_H

#include "lacuna/triangular.h"
#include "ops/plan.h"
#include "ops/trsv/triangle.h"

extern const lac_operation lac_trsv_operation;

/* What a method executes. b and x are on the device; they are the same elements, or apart. */
typedef struct {
    const void *b;
    void *x;
    int64_t columns;
    dense_steps b_steps, x_steps;
    lac_scalar alpha;
} lac_trsv_args;

/* op(T) x = b on contiguous vectors, straight on the method, for loops that have called
 * lac_trsv_update. It neither allocates nor waits. */
static inline lac_status lac_trsv_apply(lac_stream *stream, lac_plan *plan, const void *b, void *x)
{
    return plan->method->execute(stream, plan,
                                 &(lac_trsv_args){b, x, 1, {1, 0}, {1, 0}, lac_real(1)});
}

static inline dense_steps lac_dense_steps(const lac_dense *dense)
{
    return (dense_steps){lac_row_step(dense), lac_column_step(dense)};
}

/* Fails unless A is square and the options are valid. */
lac_status lac_check_system(const lac_trsv_options *system, const lac_matrix *a);

/* lac_plan_update, and a check of any pivots that may have changed. */
lac_status lac_trsv_update(lac_stream *stream, lac_plan *plan);

#endif
