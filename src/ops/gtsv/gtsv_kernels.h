#ifndef LAC_OPS_GTSV_KERNELS_H
#define LAC_OPS_GTSV_KERNELS_H

#include "ops/gtsv/system.h"

/* Each column of B is a problem of its own. The steps that write to B do nothing after a fault. */

/* Elimination by one thread per column, which keeps ELIMINATION_KEPT values per row. */
enum { ELIMINATION_KEPT = 3 };
typedef struct {
    gtsv_arrays arrays;
    GLOBAL val_t *kept;
    int64_t count;
    gtsv_layout layout;
    dense_steps kept_steps;
    int64_t columns;
} gtsv_eliminate_args, gtsv_substitute_args, gtsv_eliminate_parts_args, gtsv_substitute_parts_args;
KERNEL_BY_VALUE(gtsv_eliminate);
KERNEL_BY_VALUE(gtsv_substitute);

/* The same on CPU threads that share the columns. */
KERNEL_BY_VALUE(gtsv_eliminate_parts);
KERNEL_BY_VALUE(gtsv_substitute_parts);

#endif
