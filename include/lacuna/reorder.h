/* Permutations, and orderings of the graph of A + Aᵀ. transform.h applies them. */
#ifndef LACUNA_REORDER_H
#define LACUNA_REORDER_H

#include "lacuna/types.h"

LAC_BEGIN_DECLS

/* Place i of the new order holds what was at order[i], counted from 0. It never changes. */
typedef struct lac_permutation lac_permutation;

/* Copies `order` from the host. It must hold each of 0 to size - 1 once. */
LAC_API lac_status lac_permutation_create(lac_context *context, int64_t size, const int64_t *order,
                                          lac_permutation **permutation);
LAC_API lac_status lac_permutation_invert(const lac_permutation *permutation,
                                          lac_permutation **inverse);

/* The size, the order on the device, and a copy of the order on the host. */
LAC_API int64_t lac_permutation_size(const lac_permutation *permutation);
LAC_API const int64_t *lac_permutation_order(const lac_permutation *permutation);
LAC_API lac_status lac_permutation_get(const lac_permutation *permutation, int64_t *host_order);

LAC_API void lac_permutation_free(lac_permutation *permutation);

typedef enum {
    LAC_ORDERING_RCM,        /* reverse Cuthill-McKee: a narrow band */
    LAC_ORDERING_COLOR,      /* by colour: few levels in triangular solves */
    LAC_ORDERING_AMD,        /* approximate minimum degree, from SuiteSparse: little fill */
    LAC_ORDERING_DISSECTION, /* nested dissection, from METIS: little fill on large meshes */
} lac_ordering;

/* An order for the rows and columns of a square matrix. All but the one by colour are computed on
 * the host. An ordering whose library is missing is LAC_ERROR_UNAVAILABLE. */
LAC_API lac_status lac_reorder(const lac_matrix *a, lac_ordering ordering,
                               lac_permutation **permutation);

LAC_END_DECLS
#endif
