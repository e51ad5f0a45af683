/* Dense vectors and matrices. A vector is a matrix of one column. */
#ifndef LACUNA_DENSE_H
#define LACUNA_DENSE_H

#include "lacuna/types.h"

LAC_BEGIN_DECLS

typedef enum { LAC_COLUMN_MAJOR, LAC_ROW_MAJOR } lac_order;

/* Zero in any field after `type` is the default: one packed, column-major matrix. */
typedef struct {
    int64_t rows, cols;
    lac_value_type type;
    lac_order order;
    int64_t leading;      /* elements from one column (or row) to the next */
    int64_t batch;        /* number of matrices */
    int64_t batch_stride; /* elements from one matrix to the next */
} lac_dense_desc;

/* Owns its values, which start as zeros. */
LAC_API lac_status lac_dense_create(lac_context *context, int64_t rows, int64_t cols,
                                    lac_value_type type, lac_dense **dense);
LAC_API lac_status lac_dense_create_as(lac_context *context, const lac_dense_desc *desc,
                                       lac_dense **dense);

/* Borrows `values`, which live on the context's device and outlive every use of the handle. */
LAC_API lac_status lac_dense_wrap(lac_context *context, int64_t rows, int64_t cols,
                                  lac_value_type type, void *values, lac_dense **dense);
LAC_API lac_status lac_dense_wrap_as(lac_context *context, const lac_dense_desc *desc, void *values,
                                     lac_dense **dense);

/* An owned, packed copy in `context`, which may be of another device. */
LAC_API lac_status lac_dense_copy(lac_context *context, const lac_dense *source,
                                  lac_dense **result);

/* Copies values between objects of one shape and type, in any contexts and orders. */
LAC_API lac_status lac_dense_assign(lac_dense *target, const lac_dense *source);

/* Copy from and to a packed host array in the object's own order and type. */
LAC_API lac_status lac_dense_set(lac_dense *dense, const void *host_values);
LAC_API lac_status lac_dense_get(const lac_dense *dense, void *host_values);

/* Points a wrapped object at other values of the same layout. */
LAC_API lac_status lac_dense_rebind(lac_dense *dense, void *values);

/* The description with its defaults filled in, and the values on the device. */
LAC_API lac_dense_desc lac_dense_describe(const lac_dense *dense);
LAC_API void *lac_dense_values(const lac_dense *dense);

LAC_API void lac_dense_free(lac_dense *dense);

LAC_END_DECLS
#endif
