#include "gpu/gpu.h"
#include "lacuna/opencl.h"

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

lac_status lac_opencl_import(lac_context *context, struct _cl_mem *buffer, void **address)
{
    (void)context, (void)buffer, (void)address;
    return lac_fail(LAC_ERROR_UNAVAILABLE, "%s", lac_opencl_driver.absent);
}

void lac_opencl_forget(void *address)
{
    (void)address;
}

lac_status lac_opencl_locate(const void *address, struct _cl_mem **buffer, size_t *offset)
{
    (void)address, (void)buffer, (void)offset;
    return lac_fail(LAC_ERROR_UNAVAILABLE, "%s", lac_opencl_driver.absent);
}
#endif

const lac_driver *const lac_gpu_drivers[] = {&lac_cuda_driver, &lac_opencl_driver, NULL};
