/* The steps of a Krylov loop that cuBLAS lacks. */
#ifndef LAC_BENCH_CUDA_KRYLOV_STEPS_H
#define LAC_BENCH_CUDA_KRYLOV_STEPS_H

#include <cuda_runtime_api.h>
#include <library_types.h>
#include <stdbool.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

enum { SCALAR_BYTES = 16 }; /* from one slot to the next */

/* slots[s] = slots[a] / slots[b] · slots[c] / slots[d], and slots[s + 1] its negative. */
cudaError_t launch_quotient(cudaStream_t stream, cudaDataType type, void *slots, int s, int a,
                            int b, int c, int d);

/* y = d x, element by element. */
cudaError_t launch_scale_each(cudaStream_t stream, cudaDataType type, int64_t n, const void *d,
                              const void *x, void *y);

cudaError_t launch_invert_diagonal(cudaStream_t stream, cudaDataType type, bool wide, int64_t n,
                                   const void *offsets, const void *columns, const void *values,
                                   void *inverse);

#ifdef __cplusplus
}
#endif
#endif
