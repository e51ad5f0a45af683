/* cuSPARSE, loaded on first use: lac_cusparse.SpMV is cusparseSpMV. */
#ifndef LAC_GPU_CUSPARSE_CUSPARSE_H
#define LAC_GPU_CUSPARSE_CUSPARSE_H

#include "core/memory.h"
#include "formats/dense.h"
#include "formats/matrix.h"

#define DISABLE_CUSPARSE_DEPRECATED
#include <cusparse.h>

typedef struct {
#define FUNCTION(name) __typeof__(cusparse##name) *name;
#include "gpu/cusparse/functions.inc"
#undef FUNCTION
} lac_cusparse_api;

extern lac_cusparse_api lac_cusparse;

/* The context's handle, set to `stream` and to host scalars. It loads the library, so it comes
 * before any other use of lac_cusparse; where the library is missing, it declines. */
lac_status lac_cusparse_handle(lac_stream *stream, cusparseHandle_t *handle);
void lac_cusparse_close(lac_context *context);

/* The status and message for a cuSPARSE result. "Not supported" declines. */
lac_status lac_cusparse_check(cusparseStatus_t status);
#define CUSPARSE_TRY(call) LAC_TRY(lac_cusparse_check(lac_cusparse.call))

cudaDataType lac_cusparse_type(lac_value_type type);
cusparseIndexType_t lac_cusparse_index(lac_index_type index);
cusparseOperation_t lac_cusparse_op(lac_op op, lac_value_type type);
lac_status lac_cusparse_csr(const lac_csr *csr, cusparseSpMatDescr_t *descriptor);

/* Whether the matrix is COO, BSR or Sliced-ELL that cuSPARSE takes as it stands; its descriptor. */
bool lac_cusparse_reads(const lac_matrix *matrix);
lac_status lac_cusparse_matrix(const lac_matrix *matrix, cusparseSpMatDescr_t *descriptor);

/* Several routines go wrong on arrays that are not aligned to 16 bytes. */
static inline bool lac_cusparse_aligned(const void *array)
{
    return (uintptr_t)array % 16 == 0;
}

/* The first matrix of a dense object. */
lac_status lac_cusparse_dense(const lac_dense *dense, cusparseDnMatDescr_t *descriptor);

/* Room for one packed matrix like `desc`; and `dense` itself if it is aligned, else a copy there.
 */
lac_dense lac_cusparse_staging(lac_arena *memory, lac_dense_desc desc);
lac_status lac_cusparse_stage(lac_stream *stream, const lac_dense *dense, lac_dense *staging,
                              const lac_dense **aligned);

/* Any of the three may be NULL. */
void lac_cusparse_destroy(cusparseSpMatDescr_t sparse, cusparseDnMatDescr_t first,
                          cusparseDnMatDescr_t second);

#endif
