/* Builds the sliced layout (see slice_layout.h), for the CPU's and the GPUs' methods alike. */
#ifndef LAC_OPS_SLICES_H
#define LAC_OPS_SLICES_H

#include "ops/spmv/method.h"
#include "ops/spmv/slice_layout.h"

typedef struct {
    slice_arrays arrays;
    int64_t count;
    int64_t longest;          /* longer rows are left out */
    int64_t slots;            /* the empty ones included */
    int64_t entries;          /* in the slices */
    int64_t shifted_entries;  /* of those, with no column index of their own */
    int64_t diagonal_entries; /* of those, in slices whose slots are long pieces of diagonals */
} lac_slices;

/* Whether the layout, of which only the counts are known so far, is the fastest for the matrix. */
typedef bool lac_slices_judge(const lac_csr *csr, const lac_slices *slices);

/* Lays out op(A) in the plan's memory. Under `auto` it declines unless `suits` agrees. */
lac_status lac_slices_build(lac_stream *stream, lac_plan *plan, lac_slices_judge *suits,
                            lac_slices *slices);

/* A method's `refresh`, for a state that begins with a lac_slices. Any values fit the layout. */
lac_status lac_slices_refresh(lac_stream *stream, lac_plan *plan);

#endif
