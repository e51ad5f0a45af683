/* From canonical CSR to any format. */
#ifndef LAC_FORMATS_PACK_H
#define LAC_FORMATS_PACK_H

#include "core/memory.h"
#include "formats/matrix.h"
#include "lacuna/convert.h"

/* Describes `csr` in the options' format and index types; for CSC, `csr` is the transpose. Unless
 * `sizes_only`, it also makes the arrays, which are then the caller's. Those of `csr` that belong
 * to `memory` may become the result's; others are copied. */
lac_status lac_pack(lac_arena *memory, const lac_csr *csr, const lac_convert_options *options,
                    bool sizes_only, lac_matrix_desc *desc);

/* Writes the entries into zeroed, dense values. */
lac_status lac_pack_dense(lac_stream *stream, const lac_csr *csr, void *values, int64_t row_step,
                          int64_t column_step);

/* Row by row, the elements of dense values that are not zero. `csr` comes with its shape and types.
 */
lac_status lac_unpack_dense(lac_arena *memory, const void *values, int64_t row_step,
                            int64_t column_step, lac_csr *csr);

#endif
