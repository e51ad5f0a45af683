/* Putting entries in order, on any device. Every sort here is stable, and may wait. None takes
 * 16-bit values: those go through a view. */
#ifndef LAC_FORMATS_SORT_H
#define LAC_FORMATS_SORT_H

#include "core/memory.h"
#include "formats/matrix.h"

/* Entries in any order. Indices are zero-based and in range; a negative row hides its entry. */
typedef struct {
    int64_t rows, cols, count;
    lac_value_type type;
    lac_index_type index; /* can hold `count` */
    void *row_indices, *columns, *values;
    bool borrowed; /* the arrays are only read */
} lac_triplets;

/* Canonical CSR, duplicates summed in the order given; a sum that overflows is an error. Unless
 * they are borrowed it takes over the three arrays, which come from lac_alloc, and frees or reuses
 * them, also on failure. On the CPU it needs at most their size again, and for sorted input only
 * the offsets. */
lac_status lac_csr_from_triplets(lac_stream *stream, const lac_triplets *triplets, lac_csr *csr);

/* The same, but duplicates stay, side by side. Values are only moved, so they may be any bits. */
lac_status lac_order_triplets(lac_stream *stream, const lac_triplets *triplets, lac_csr *csr);

/* The transpose, not conjugated, in new arrays. */
lac_status lac_csr_transpose(lac_stream *stream, const lac_csr *csr, lac_csr *transpose);

/* Sorts each row by column, in place. Duplicates stay. `values` may be NULL. */
lac_status lac_csr_sort_rows(lac_stream *stream, const lac_csr *csr);

/* Sums the duplicates of sorted rows, if there are any, into new arrays in `memory`. */
lac_status lac_sum_duplicates(lac_arena *memory, lac_csr *csr);

/* Sorts two index arrays in place by the first, whose elements are not negative. */
lac_status lac_sort_pairs(lac_stream *stream, lac_index_type index, void *keys, void *values,
                          int64_t count);

#endif
