/* Facts about the rows of a CSR pattern, found on its device. */
#ifndef LAC_FORMATS_ROWS_H
#define LAC_FORMATS_ROWS_H

#include "formats/matrix.h"

/* The longest row of each slice of `slice` rows, into an array of zeros. */
lac_status lac_slice_widths(lac_stream *stream, const lac_csr *csr, int64_t slice, void *widths);

/* Waits for the length of the longest row. */
lac_status lac_longest_row(lac_stream *stream, const lac_csr *csr, int64_t *longest);

/* excess[row] = the row's length beyond `width`, but at most `cap`. */
lac_status lac_row_excess(lac_stream *stream, const lac_csr *csr, int64_t width, int64_t cap,
                          void *excess);

/* row_indices[k step] = the row of entry k. With a step of 2, its column follows it. */
lac_status lac_expand_rows(lac_stream *stream, const lac_csr *csr, int64_t step, void *row_indices);

#endif
