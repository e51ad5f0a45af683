/* SpMV from the inside. */
#ifndef LAC_OPS_SPMV_H
#define LAC_OPS_SPMV_H

#include "lacuna/spmv.h"
#include "ops/plan.h"

extern const lac_operation lac_spmv_operation;

/* What a method executes. x and y are contiguous, on the device. */
typedef struct {
    const void *x;
    void *y;
    lac_scalar alpha, beta;
} lac_spmv_args;

/* y = op(A) x, straight on the method, for loops that have called lac_plan_update. */
static inline lac_status lac_spmv_apply(lac_stream *stream, lac_plan *plan, const void *x, void *y)
{
    return plan->method->execute(stream, plan, &(lac_spmv_args){x, y, lac_real(1), lac_real(0)});
}

#endif
