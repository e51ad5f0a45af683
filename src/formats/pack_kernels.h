#ifndef LAC_FORMATS_PACK_KERNELS_H
#define LAC_FORMATS_PACK_KERNELS_H

#include "formats/storage.h"

enum { PACK_STRIDED, PACK_HYBRID, PACK_SLICES, PACK_BLOCKS, PACK_BLOCK_ROWS, PACK_DENSE };

/* Moves each entry to its slot in arrays that start as padding. `to_values` may be NULL where
 * `to_columns` is written.
 *
 *   kind        starts                         slot of entry j of row i
 *   STRIDED                                    i row_step + j
 *   HYBRID      of each row's COO entries      j rows + i, or past `width` in the COO part
 *   SLICES      of each slice, in its columns  column-major within the slice
 *   BLOCKS      of each block row              by row_step and column_step within the block
 *   BLOCK_ROWS  of each block row              i width + the block's place × size + column % size
 *   DENSE                                      i row_step + column × column_step */
typedef struct {
    GLOBAL const idx_t *offsets, *columns;
    GLOBAL const val_t *values;
    GLOBAL const idx_t *starts, *block_columns;
    GLOBAL idx_t *to_rows, *to_columns;
    GLOBAL val_t *to_values;
    GLOBAL int64_t *to_offsets;
    int64_t count;
    int64_t rows, entries, run;
    int64_t size, width, row_step, column_step;
    int kind, storage;
} pack_args, pack_entries_args, pack_slice_offsets_args;

KERNEL_BY_BOTH(pack_entries);
KERNEL_BY_BOTH(pack_slice_offsets);

/* An item takes UNPACK_CHUNK elements of a row. It counts them while `columns` is NULL. */
enum { UNPACK_CHUNK = 32 };
typedef struct {
    GLOBAL const val_t *dense;
    GLOBAL idx_t *starts, *columns;
    GLOBAL val_t *values;
    int64_t count;
    int64_t rows, cols, chunks, row_step, column_step;
    int storage;
} unpack_dense_args;

KERNEL_BY_BOTH(unpack_dense);

#endif
