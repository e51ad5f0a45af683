/* What the generators share. */
#ifndef LAC_IO_GENERATE_GENERATE_H
#define LAC_IO_GENERATE_GENERATE_H

#include "formats/matrix.h"

/* Settles csr->index for about `entries` entries, or refuses a size that cannot be had: one past
 * the index type, or on the CPU one whose `bytes_per_entry` beyond the result exceed the memory. */
lac_status lac_generate_admit(const lac_context *context, double order, double entries,
                              double bytes_per_entry, lac_csr *csr);

/* Allocates the offsets; and once they hold the rows' lengths, sums them and allocates the rest. */
lac_status lac_generate_offsets(lac_stream *stream, lac_csr *csr);
lac_status lac_generate_entries(lac_stream *stream, lac_csr *csr);

/* Hands over the arrays if `status` is success, and otherwise frees them. */
lac_status lac_generate_finish(lac_context *context, lac_status status, lac_csr *csr,
                               lac_matrix **matrix);

/* Spreads seeds, so that nearby ones give unrelated sequences. */
static inline uint64_t lac_generate_seed(uint64_t seed)
{
    return (seed + 1) * 0xd1342543de82ef95U;
}

#endif
