/* The OpenCL driver's state. The loader is opened on first use: lac_cl.Finish is clFinish. */
#ifndef LAC_GPU_OPENCL_DEVICE_H
#define LAC_GPU_OPENCL_DEVICE_H

#include "core/program.h"
#include "gpu/gpu.h"

#include <CL/cl.h>

typedef struct {
#define FUNCTION(name) __typeof__(cl##name) *name;
#include "gpu/opencl/functions.inc"
#undef FUNCTION
} lac_opencl_api;

extern lac_opencl_api lac_cl;

enum { LAC_CL_DEVICES = 64, LAC_CL_SPARES = 64 };

typedef struct {
    cl_device_id id;
    cl_context context; /* the caller's, or the one that all our contexts on this device share */
    bool is_nvidia, shares_host_memory;
    int64_t memory_bytes;
    struct {
        cl_mem buffer;
        size_t bytes;
    } spares[LAC_CL_SPARES]; /* freed buffers, oldest first */
    int spare_count;
    size_t spare_bytes;
    lac_kernel_slot kernels[LAC_KERNEL_SLOTS];
} lac_opencl_device;

/* The status and message for the result of an OpenCL call. */
lac_status lac_cl_check(cl_int error);
#define CL_TRY(call) LAC_TRY(lac_cl_check(lac_cl.call))

/* Counting loads the library, so it comes before any other use of lac_cl. */
lac_status lac_cl_count(int *count);
lac_status lac_cl_describe(int ordinal, struct lac_device_info *info);
cl_device_id lac_cl_device(int ordinal);
lac_status lac_cl_shared_context(int ordinal, cl_context *context);

/* A numeric property of any width; 0 where the device does not know it. */
int64_t lac_cl_property(cl_device_id id, cl_device_info name);

/* Fails unless the queue runs in order. */
lac_status lac_cl_inspect_queue(cl_command_queue queue, cl_context *context, cl_device_id *id);

/* Gives a buffer an address, which the offset of any of its bytes may be added to. */
lac_status lac_cl_map(cl_mem buffer, void **address);
void lac_cl_unmap(const void *address);

/* The buffer and offset behind an address. There is no buffer behind NULL or a host pointer. */
cl_mem lac_cl_buffer(const void *address, size_t *offset);
#define lac_cl_foreign_address() \
    lac_fail(LAC_ERROR_ARGUMENT, "an array is not on the OpenCL device; see lac_opencl_import")

lac_status lac_cl_allocate(lac_stream *stream, size_t bytes, void **block);
void lac_cl_release(lac_stream *stream, void *block);
void lac_cl_drop_spares(lac_opencl_device *device);

/* Builds `source`, or with NULL the module's binary, and sets its log. */
lac_status lac_cl_build(const lac_context *context, const char *source, const char *options,
                        lac_module *module);

lac_status lac_cl_launch(lac_stream *stream, const lac_launch *launch);
void lac_cl_drop_builtins(const lac_context *context);
lac_status lac_cl_invoke(lac_stream *stream, const lac_invocation *invocation);

extern const struct lac_queue_driver lac_opencl_queues;
extern const lac_program_driver lac_opencl_programs;

#endif
