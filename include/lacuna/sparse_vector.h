/* Sparse vectors. Indices may come in any order, but each only once. */
#ifndef LACUNA_SPARSE_VECTOR_H
#define LACUNA_SPARSE_VECTOR_H

#include "lacuna/types.h"

LAC_BEGIN_DECLS

typedef struct lac_sparse_vector lac_sparse_vector;

typedef struct {
    lac_value_type type;
    lac_index_type index;
    int64_t size, entries;
    const void *indices;
    void *values;
    int base; /* of the indices: 0 or 1 */
} lac_sparse_vector_desc;

/* Copies the arrays, which are on the host, to the context's device. */
LAC_API lac_status lac_sparse_vector_create(lac_context *context,
                                            const lac_sparse_vector_desc *desc,
                                            lac_sparse_vector **vector);

/* Borrows the arrays, which are on the context's device. */
LAC_API lac_status lac_sparse_vector_wrap(lac_context *context, const lac_sparse_vector_desc *desc,
                                          lac_sparse_vector **vector);

/* An owned copy in `context`, which may be of another device. */
LAC_API lac_status lac_sparse_vector_copy(lac_context *context, const lac_sparse_vector *source,
                                          lac_sparse_vector **copy);

/* Sizes, types and the arrays on the device. */
LAC_API lac_sparse_vector_desc lac_sparse_vector_describe(const lac_sparse_vector *vector);

/* Copy all values from and to a host array. */
LAC_API lac_status lac_sparse_vector_set_values(lac_sparse_vector *vector, const void *host_values);
LAC_API lac_status lac_sparse_vector_get_values(const lac_sparse_vector *vector, void *host_values);

/* Points a wrapped vector at other arrays, of the same size and types. A failure changes nothing.
 */
LAC_API lac_status lac_sparse_vector_rebind(lac_sparse_vector *vector,
                                            const lac_sparse_vector_desc *desc);

/* From the elements of a dense vector that are not zero, and back. */
LAC_API lac_status lac_sparse_vector_from_dense(const lac_dense *source, lac_index_type index,
                                                lac_sparse_vector **vector);
LAC_API lac_status lac_sparse_vector_to_dense(const lac_sparse_vector *source, lac_dense **dense);

LAC_API void lac_sparse_vector_free(lac_sparse_vector *vector);

LAC_END_DECLS
#endif
