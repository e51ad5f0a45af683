/* The OpenCL driver's state. The loader is opened on first use: lac_cl.Finish is clFinish. */
#ifndef LAC_GPU_OPENCL_DEVICE_H
#define LAC_GPU_OPENCL_DEVICE_H

#include "gpu/gpu.h"

#include <CL/cl.h>

typedef struct {
#define FUNCTION(name) __typeof__(cl##name) *name;
#include "gpu/opencl/functions.inc"
#undef FUNCTION
} lac_opencl_api;

extern lac_opencl_api lac_cl;

typedef struct {
    cl_device_id id;
    cl_context context; /* shared by all of the process's contexts on this device */
    bool has_fp64, is_nvidia;
    lac_kernel_slot kernels[LAC_KERNEL_SLOTS];
} lac_opencl_device;

/* The status and message for the result of an OpenCL call. */
lac_status lac_cl_check(cl_int error);

/* Gives a buffer an address, which the offset of any of its bytes may be added to. */
lac_status lac_cl_map(cl_mem buffer, void **address);
void lac_cl_unmap(const void *address);

/* The buffer and offset behind an address; NULL and 0 for NULL. */
cl_mem lac_cl_buffer(const void *address, size_t *offset);

lac_status lac_cl_launch(lac_stream *stream, const lac_launch *launch);

#endif
