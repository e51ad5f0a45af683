/* Rows sorted into bins by length; see kernels/row_bins_kernels.h. */
#ifndef LAC_GPU_ROW_BINS_H
#define LAC_GPU_ROW_BINS_H

#include "core/memory.h"
#include "formats/matrix.h"
#include "gpu/kernels/row_bins_kernels.h"

typedef struct {
    const row_task *tasks;
    bin_starts starts;
    int64_t groups;     /* of a launch over all tasks */
    int64_t pieces;     /* of the rows that are split... */
    int64_t split_rows; /* ...and their number */
} lac_row_bins;

lac_status lac_row_bins_build(lac_arena *memory, const lac_csr *csr, bin_rules rules,
                              lac_row_bins *bins);

#endif
