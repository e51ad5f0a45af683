/* Padded formats to CSR on the CPU. They keep each row's entries together, so no sort by row is
 * needed. */
#ifndef LAC_FORMATS_UNPAD_H
#define LAC_FORMATS_UNPAD_H

#include "core/memory.h"
#include "formats/matrix.h"

static inline bool lac_can_unpad(const lac_stream *stream, const lac_matrix_desc *d)
{
    return lac_on_cpu(stream) && d->format > LAC_COO_AOS && d->format != LAC_HYB &&
           d->offset_index == d->index && d->entries < INT32_MAX;
}

/* The stored entries as canonical CSR, in `memory`. Of the attributes, only the base counts. */
lac_status lac_unpad(lac_arena *memory, const lac_matrix_desc *desc, lac_csr *csr);

#endif
