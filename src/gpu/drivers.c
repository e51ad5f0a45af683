#include "gpu/gpu.h"

#ifndef LAC_HAS_CUDA
const lac_driver lac_cuda_driver = {
    .name = "cuda",
    .kind = LAC_ON_CUDA,
    .absent = "Lacuna was built without the CUDA toolkit (13.0 or newer)",
};
#endif

#ifndef LAC_HAS_OPENCL
const lac_driver lac_opencl_driver = {
    .name = "opencl",
    .kind = LAC_ON_OPENCL,
    .absent = "Lacuna was built without the OpenCL headers",
};
#endif

const lac_driver *const lac_gpu_drivers[] = {&lac_cuda_driver, &lac_opencl_driver, NULL};
