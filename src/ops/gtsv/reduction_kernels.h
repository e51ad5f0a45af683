/* Block cyclic reduction with partial pivoting, for systems too few to fill a device.
 *
 * Joint p is the two unknowns x[2p - 1] and x[2p]. Rows 2p and 2p + 1 form a link between joints p
 * and p + 1. Two neighbouring links hold every equation that has the joint between them, so
 * pivoting among their four rows eliminates it, and leaves one longer link. That is elimination
 * with partial pivoting in another order of the columns: only a singular matrix gives a zero pivot.
 */
#ifndef LAC_OPS_GTSV_REDUCTION_KERNELS_H
#define LAC_OPS_GTSV_REDUCTION_KERNELS_H

#include "ops/gtsv/system.h"

enum {
    REDUCTION_FAN = 8, /* links that one thread joins */
    LINK_VALUES = 10,
    JOINT_VALUES = 11, /* the two pivot rows that give a joint from the ends of its link */
};

/* One stage: an item for each link that it makes, in each column. */
typedef struct {
    gtsv_arrays arrays;
    GLOBAL const val_t *links; /* NULL in the first stage, which reads the rows */
    GLOBAL val_t *joined, *kept;
    GLOBAL val_t *joints; /* 2 (pairs + 1) values per column */
    int64_t count;
    gtsv_layout layout;
    int64_t pairs;                    /* of rows */
    int64_t span;                     /* pairs in a link, but for the last */
    int64_t link_count, joined_count; /* per column */
} reduction_args, reduction_join_args, reduction_split_args, reduction_store_args;

/* The last stage, which makes one link, also solves for its ends. */
KERNEL_BY_VALUE(reduction_join);
KERNEL_BY_VALUE(reduction_split);

/* An item for each element of B. */
KERNEL_BY_VALUE(reduction_store);

#endif
