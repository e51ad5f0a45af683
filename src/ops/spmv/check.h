/* The check that SpMV and SpMM share. */
#ifndef LAC_OPS_SPMV_CHECK_H
#define LAC_OPS_SPMV_CHECK_H

#include "lacuna/spmm.h"
#include "ops/plan.h"

typedef struct {
    __typeof__(lac_spmm_plan) *plan;
    __typeof__(lac_spmm_execute) *execute;
} lac_product_calls;

/* Multiplies op(A) by probes of `columns` columns, and keeps the worse of the two verdicts. */
lac_status lac_check_product(const lac_matrix *a, lac_op op, int64_t columns, lac_order order,
                             const char *method, lac_product_calls calls, lac_verdict *verdict);

#endif
