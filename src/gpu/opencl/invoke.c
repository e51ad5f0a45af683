/* Starts the caller's kernels. They take whole buffers, so an array that starts inside one is
 * passed as a sub-buffer, or as a copy where its start is not aligned enough for that. */
#include "core/program.h"
#include "gpu/opencl/device.h"

typedef struct {
    cl_mem whole, passed;
    size_t offset, extent;
    bool is_copy;
} array;

static lac_status pass_copy(lac_stream *stream, array *a)
{
    const lac_opencl_device *device = lac_context_of(stream)->device;
    cl_int error = CL_SUCCESS;
    a->passed = lac_cl.CreateBuffer(device->context, CL_MEM_READ_WRITE, a->extent, NULL, &error);
    LAC_TRY(lac_cl_check(error));
    a->is_copy = true;
    return lac_cl_check(lac_cl.EnqueueCopyBuffer(stream->native, a->whole, a->passed, a->offset, 0,
                                                 a->extent, 0, NULL, NULL));
}

static lac_status pass_array(lac_stream *stream, lac_arg arg, size_t extent, array *a)
{
    bool is_address = arg.kind == LAC_ARG_ADDRESS;
    a->passed = a->whole = lac_cl_buffer(arg.value.address, &a->offset);
    if (!a->whole && arg.value.address)
        return lac_cl_foreign_address();
    if (a->offset == 0 || (extent == 0 && !is_address))
        return LAC_OK;
    size_t size = 0;
    CL_TRY(GetMemObjectInfo(a->whole, CL_MEM_SIZE, sizeof size, &size, NULL));
    a->extent = is_address ? size - a->offset : extent;
    cl_int error = CL_SUCCESS;
    a->passed = lac_cl.CreateSubBuffer(a->whole, 0, CL_BUFFER_CREATE_TYPE_REGION,
                                       &(cl_buffer_region){a->offset, a->extent}, &error);
    if (a->passed)
        return LAC_OK;
    if (is_address)
        return lac_fail(LAC_ERROR_ARGUMENT,
                        "OpenCL cannot pass an address at byte %zu of a "
                        "buffer; wrap it as a dense object",
                        a->offset);
    return pass_copy(stream, a);
}

static bool same_array(const lac_invocation *invocation, int i, int k)
{
    return lac_arg_is_array(invocation->args[k].arg) &&
           invocation->args[k].arg.value.address == invocation->args[i].arg.value.address &&
           invocation->args[k].extent == invocation->args[i].extent;
}

/* An array that is given twice is passed once, so that the kernel sees one array. */
static const array *array_of(const lac_invocation *invocation, const array *arrays, int i)
{
    int first = 0;
    while (!same_array(invocation, i, first))
        first++;
    return &arrays[first];
}

static lac_status set_args(lac_stream *stream, const lac_invocation *invocation, array *arrays)
{
    for (int i = 0; i < invocation->count; i++) {
        const lac_arg *arg = &invocation->args[i].arg;
        const void *value = &arg->value;
        if (lac_arg_is_array(*arg)) {
            const array *a = array_of(invocation, arrays, i);
            if (a == &arrays[i])
                LAC_TRY(pass_array(stream, *arg, invocation->args[i].extent, &arrays[i]));
            value = &a->passed;
        }
        cl_int error =
            lac_cl.SetKernelArg(invocation->function, (cl_uint)i, lac_arg_size(*arg), value);
        if (error)
            return lac_fail(LAC_ERROR_ARGUMENT,
                            "argument %d is not of its parameter's type (OpenCL error %d)", i + 1,
                            error);
    }
    if (invocation->shared_bytes &&
        lac_cl.SetKernelArg(invocation->function, (cl_uint)invocation->count,
                            invocation->shared_bytes, NULL))
        return lac_fail(LAC_ERROR_ARGUMENT, "the kernel's last parameter is not __local");
    return LAC_OK;
}

static lac_status invoke(lac_stream *stream, const lac_invocation *invocation, array *arrays)
{
    size_t threads[3];
    for (int d = 0; d < 3; d++)
        threads[d] = invocation->groups[d] * invocation->group[d];
    cl_uint dimensions = threads[2] > 1 ? 3 : threads[1] > 1 ? 2 : 1;
    LAC_TRY(set_args(stream, invocation, arrays));
    CL_TRY(EnqueueNDRangeKernel(stream->native, invocation->function, dimensions, NULL, threads,
                                invocation->group, 0, NULL, NULL));
    for (int i = 0; i < invocation->count; i++) {
        if (invocation->args[i].arg.kind != LAC_ARG_OUTPUT)
            continue;
        const array *a = array_of(invocation, arrays, i);
        if (a->is_copy)
            CL_TRY(EnqueueCopyBuffer(stream->native, a->passed, a->whole, 0, a->offset, a->extent,
                                     0, NULL, NULL));
    }
    return LAC_OK;
}

lac_status lac_cl_invoke(lac_stream *stream, const lac_invocation *invocation)
{
    array arrays[LAC_MOST_ARGS] = {0};
    lac_status status = invoke(stream, invocation, arrays);
    for (int i = 0; i < invocation->count; i++)
        if (arrays[i].passed && arrays[i].passed != arrays[i].whole)
            lac_cl.ReleaseMemObject(arrays[i].passed);
    return status;
}
