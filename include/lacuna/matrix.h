/* Sparse matrices.
 *
 * A pattern is validated once. Columns may be unsorted, and duplicates count as their sum. */
#ifndef LACUNA_MATRIX_H
#define LACUNA_MATRIX_H

#include "lacuna/types.h"

LAC_BEGIN_DECLS

typedef enum { LAC_CSR } lac_format;

typedef struct {
    lac_format format;
    lac_value_type type;
    lac_index_type index;
    int64_t rows, cols, entries;
    const void *offsets; /* rows + 1 */
    const void *columns; /* entries */
    const void *values;  /* entries */
} lac_matrix_desc;

/* Copies the arrays, which are on the host, to the context's device. */
LAC_API lac_status lac_matrix_create(lac_context *context, const lac_matrix_desc *desc,
                                     lac_matrix **matrix);

/* Borrows the arrays, which are on the context's device. The values may be rewritten between
 * calls: every operation sees the current ones. */
LAC_API lac_status lac_matrix_wrap(lac_context *context, const lac_matrix_desc *desc,
                                   lac_matrix **matrix);

/* An owned copy in `context`, which may be of another device. */
LAC_API lac_status lac_matrix_copy(lac_context *context, const lac_matrix *source,
                                   lac_matrix **copy);

/* Sizes, types and the arrays on the device. */
LAC_API lac_matrix_desc lac_matrix_describe(const lac_matrix *matrix);

/* Values are written on the device between these two calls; plans then catch up by themselves. */
LAC_API lac_status lac_matrix_acquire_values(lac_matrix *matrix, void **values);
LAC_API lac_status lac_matrix_release_values(lac_matrix *matrix);

/* Copy all values from and to a host array. */
LAC_API lac_status lac_matrix_set_values(lac_matrix *matrix, const void *host_values);
LAC_API lac_status lac_matrix_get_values(const lac_matrix *matrix, void *host_values);

/* Promises that a wrapped matrix's values change only through the calls above, which lets plans
 * keep them in faster, packed layouts. */
LAC_API lac_status lac_matrix_announce_changes(lac_matrix *matrix);

LAC_API void lac_matrix_free(lac_matrix *matrix);

LAC_END_DECLS
#endif
