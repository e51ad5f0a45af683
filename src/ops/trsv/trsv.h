/* Triangular solves from the inside. */
#ifndef LAC_OPS_TRSV_H
#define LAC_OPS_TRSV_H

#include "lacuna/triangular.h"
#include "ops/plan.h"

extern const lac_operation lac_trsv_operation;

/* Elements from one row of a dense operand to the next, and from one column to the next. */
typedef struct {
    int64_t row, column;
} lac_steps;

/* What a method executes. b and x are on the device; they are the same elements, or apart. */
typedef struct {
    const void *b;
    void *x;
    int64_t columns;
    lac_steps b_steps, x_steps;
    lac_scalar alpha;
} lac_trsv_args;

/* op(T) x = b on contiguous vectors, straight on the method, for loops that have called
 * lac_trsv_update. It neither allocates nor waits. */
static inline lac_status lac_trsv_apply(lac_stream *stream, lac_plan *plan, const void *b, void *x)
{
    return plan->method->execute(stream, plan,
                                 &(lac_trsv_args){b, x, 1, {1, 0}, {1, 0}, lac_real(1)});
}

/* lac_plan_update, and a check of any pivots that may have changed. */
lac_status lac_trsv_update(lac_stream *stream, lac_plan *plan);

#endif
