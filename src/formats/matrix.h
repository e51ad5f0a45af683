/* Sparse matrices from the inside. */
#ifndef LAC_FORMATS_MATRIX_H
#define LAC_FORMATS_MATRIX_H

#include "core/context.h"
#include "lacuna/matrix.h"

/* Canonical CSR on a device: zero-based, every entry stored, each row sorted and free of
 * duplicates. Methods compute on this. */
typedef struct {
    int64_t rows, cols, entries;
    lac_value_type type;
    lac_index_type index;
    void *offsets, *columns, *values;
} lac_csr;

enum { LAC_CACHED_PLANS = 3 };

struct lac_matrix {
    lac_object object;
    lac_matrix_desc desc; /* defaults filled in */
    bool owned;
    bool canonical; /* the arrays are a lac_csr as they stand */
    bool announced; /* `value_version` sees every write: owned, or promised by the caller */
    bool acquired;  /* the caller is writing the values */
    uint64_t pattern_version; /* counts changes of the arrays' addresses or meaning */
    uint64_t value_version;
    lac_object *cached_plans[LAC_CACHED_PLANS]; /* of one-shot calls; released with the matrix */
};

/* A matrix that takes over canonical arrays from lac_alloc, unchecked. A failure frees them. */
lac_status lac_matrix_adopt(lac_context *context, const lac_csr *csr, lac_matrix **matrix);

#endif
