/* Permutations from the inside. */
#ifndef LAC_OPS_REORDER_PERMUTATION_H
#define LAC_OPS_REORDER_PERMUTATION_H

#include "core/context.h"
#include "lacuna/reorder.h"

struct lac_permutation {
    lac_object object;
    int64_t size;
    int64_t *order, *place; /* on the device; place[order[i]] = i */
};

/* The caller writes `order`, and passes the outcome to lac_permutation_finish. That completes the
 * permutation and hands it to *result, or else frees it. */
lac_status lac_permutation_allocate(lac_context *context, int64_t size, lac_permutation **result);
lac_status lac_permutation_finish(lac_status status, lac_permutation *permutation,
                                  lac_permutation **result);

/* Fails unless `permutation` is one of `size` in `context`. */
lac_status lac_check_permutation(const lac_context *context, const lac_permutation *permutation,
                                 const char *name, int64_t size);

#endif
