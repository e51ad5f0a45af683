/* The CUDA driver's state. */
#ifndef LAC_GPU_CUDA_DEVICE_H
#define LAC_GPU_CUDA_DEVICE_H

#include "gpu/gpu.h"

#include <cuda_runtime_api.h>

typedef struct {
    cudaMemPool_t pool;
    void *cusparse; /* its handle, made on first use */
    lac_kernel_slot kernels[LAC_KERNEL_SLOTS];
} lac_cuda_device;

/* The status and message for the result of a runtime call. */
lac_status lac_cuda_check(cudaError_t error);

lac_status lac_cuda_launch(lac_stream *stream, const lac_launch *launch);

#endif
