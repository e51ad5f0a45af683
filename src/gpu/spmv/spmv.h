/* What the GPU methods of SpMV share. */
#ifndef LAC_GPU_SPMV_H
#define LAC_GPU_SPMV_H

#include "gpu/kernels/spmv_rows_kernels.h"
#include "ops/spmv/method.h"

/* Rows sorted into bins by length; see spmv_rows_kernels.h. */
typedef struct {
    spmv_binned_args args;
    int64_t split_rows;
} lac_row_bins;

/* Bins the rows of at least `shortest` entries, in the plan's memory. */
lac_status lac_row_bins_build(lac_plan *plan, const lac_csr *csr, int64_t shortest,
                              lac_row_bins *bins);

/* Computes y for the binned rows. */
lac_status lac_row_bins_multiply(lac_stream *stream, const lac_csr *csr, const lac_row_bins *bins,
                                 const lac_spmv_args *args);

#endif
