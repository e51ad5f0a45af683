#ifndef LAC_OPS_FACTOR_CPU_KERNELS_H
#define LAC_OPS_FACTOR_CPU_KERNELS_H

#include "ops/factor/rows.h"
#include "ops/trsv/sweeps.h"

typedef struct {
    factor_arrays f;
    const sweep_plan *sweeps;
    val_t *rings; /* ring_size values for each part, zeros for IC(0); or NULL */
    int64_t count;
    factor_rules rules;
    int64_t ring_size; /* a power of two above the bandwidth */
} factor_reference_args, factor_sweeps_args;
KERNEL_BY_BOTH(factor_reference);
KERNEL_BY_BOTH(factor_sweeps);

/* For each entry of the factor: the factors' product there, what it should be, and how far
 * rounding can put the two apart. */
typedef struct {
    factor_arrays f;
    val_t *product, *wanted;
    real_t *bounds;
    int64_t count;
    factor_rules rules;
} factor_judge_args;
KERNEL_BY_BOTH(factor_judge);

#endif
