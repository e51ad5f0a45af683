/* The caller's kernels on CUDA. */
#include "core/memory.h"
#include "gpu/cuda/device.h"
#include "gpu/cuda/nvrtc.h"

#include <string.h>

enum { WARP = 32, USUAL_GROUP = 256 };

static const char preamble[] =
    "#define LAC_KERNEL extern \"C\" __global__\n"
    "#define LAC_GLOBAL\n"
    "#define LAC_SHARED __shared__\n"
    "#define LAC_INT64 long long\n"
    "#define LAC_ITEM ((long long)blockIdx.x * blockDim.x + threadIdx.x)\n"
    "#define LAC_THREAD ((int)threadIdx.x)\n"
    "#define LAC_GROUP ((long long)blockIdx.x)\n"
    "#define LAC_BARRIER __syncthreads()\n";

/* Loading is lazy; counting the kernels makes the driver look at the code. */
static lac_status load(lac_context *context, lac_module *module)
{
    cudaLibrary_t library = NULL;
    unsigned kernels = 0;
    cudaError_t error = cudaLibraryLoadData(&library, module->binary, NULL, NULL, 0, NULL, NULL, 0);
    if (error == cudaSuccess && (error = cudaLibraryGetKernelCount(&kernels, library)))
        cudaLibraryUnload(library);
    lac_status status = lac_cuda_check(error);
    if (!status)
        module->native = library;
    if (status != LAC_ERROR_DEVICE)
        return status;
    lac_host_free(context, module->log);
    LAC_TRY(lac_text_create(context, lac_last_error(), strlen(lac_last_error()), &module->log));
    return LAC_ERROR_BUILD;
}

static lac_status build(lac_context *context, const char *source, const char *options,
                        lac_module *module)
{
    int architecture =
        10 * lac_cuda_attribute(context->ordinal, cudaDevAttrComputeCapabilityMajor) +
        lac_cuda_attribute(context->ordinal, cudaDevAttrComputeCapabilityMinor);
    if (source)
        LAC_TRY(lac_nvrtc_compile(context, architecture, source, options, module));
    return load(context, module);
}

static lac_status set_constant(lac_context *context, void *module, const char *name, lac_arg value)
{
    void *address = NULL;
    size_t size = 0;
    if (lac_cuda_check(cudaLibraryGetGlobal(&address, &size, module, name)))
        return lac_fail(LAC_ERROR_ARGUMENT, "the binary has no variable %s: %s", name,
                        lac_last_error());
    if (size != lac_arg_size(value))
        return lac_fail(LAC_ERROR_ARGUMENT, "the binary's %s has %zu bytes, not %zu", name, size,
                        lac_arg_size(value));
    return lac_upload(context->stream, address, &value.value, 1, size);
}

static void unload(lac_stream *stream, void *module)
{
    lac_wait(stream);
    cudaLibraryUnload(module);
}

static lac_status find(lac_context *context, void *module, const char *name, lac_function *function)
{
    cudaKernel_t kernel = NULL;
    cudaError_t error = cudaLibraryGetKernel(&kernel, module, name);
    if (lac_cuda_check(error))
        return lac_fail(error == cudaErrorSymbolNotFound ? LAC_ERROR_ARGUMENT : LAC_ERROR_BUILD,
                        "the program has no kernel \"%s\" that is extern \"C\" (%s)", name,
                        lac_last_error());
    struct cudaFuncAttributes attributes;
    CUDA_TRY(cudaFuncGetAttributes(&attributes, kernel));
    function->native = kernel;
    function->info = (lac_kernel_info){.largest_group = attributes.maxThreadsPerBlock,
                                       .preferred_multiple = WARP,
                                       .private_bytes = (int64_t)attributes.localSizeBytes,
                                       .local_bytes = (int64_t)attributes.sharedSizeBytes};

    /* A kernel must ask for more than 48 kB of shared memory before a launch does. */
    int most = lac_cuda_attribute(context->ordinal, cudaDevAttrMaxSharedMemoryPerBlockOptin);
    function->most_local_bytes = most;
    CUDA_TRY(cudaKernelSetAttributeForDevice(kernel, cudaFuncAttributeMaxDynamicSharedMemorySize,
                                             most - (int)attributes.sharedSizeBytes,
                                             context->ordinal));
    size_t offset = 0, size = 0;
    while (function->parameter_count <= LAC_MOST_ARGS &&
           !cudaFuncGetParamInfo(kernel, (size_t)function->parameter_count, &offset, &size))
        function->parameters[function->parameter_count++].size = size;
    cudaGetLastError(); /* from asking past the last parameter */
    return LAC_OK;
}

/* Among sizes that keep equally many threads resident, the smallest from USUAL_GROUP up. */
static lac_status occupancy(lac_context *context, const lac_function *function, size_t shared_bytes,
                            int *group_size, int *least_groups)
{
    int most_resident = 0;
    for (int size = function->info.largest_group; size > 0; size = (size - 1) / WARP * WARP) {
        int groups = 0;
        CUDA_TRY(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&groups, function->native, size,
                                                               shared_bytes));
        if (groups * size > most_resident ||
            (groups * size == most_resident && size >= USUAL_GROUP)) {
            most_resident = groups * size;
            *group_size = size;
            *least_groups = groups * context->units;
        }
    }
    return most_resident > 0
               ? LAC_OK
               : lac_fail(LAC_ERROR_ARGUMENT, "no group of the kernel fits a multiprocessor");
}

static dim3 dimensions(const size_t sizes[3])
{
    return (dim3){(unsigned)sizes[0], (unsigned)sizes[1], (unsigned)sizes[2]};
}

static struct cudaKernelNodeParams node_of(const lac_invocation *invocation,
                                           void *values[LAC_MOST_ARGS])
{
    for (int i = 0; i < invocation->count; i++)
        values[i] = (void *)&invocation->args[i].arg.value;
    return (struct cudaKernelNodeParams){.func = invocation->function,
                                         .gridDim = dimensions(invocation->groups),
                                         .blockDim = dimensions(invocation->group),
                                         .sharedMemBytes = (unsigned)invocation->shared_bytes,
                                         .kernelParams = values};
}

static lac_status launch(lac_stream *stream, const lac_invocation *invocation)
{
    void *values[LAC_MOST_ARGS];
    struct cudaKernelNodeParams node = node_of(invocation, values);
    return lac_cuda_check(cudaLaunchKernel(node.func, node.gridDim, node.blockDim, values,
                                           node.sharedMemBytes, stream->native));
}

static lac_status update(void *graph, void *node, const lac_invocation *invocation)
{
    void *values[LAC_MOST_ARGS];
    struct cudaKernelNodeParams params = node_of(invocation, values);
    return lac_cuda_check(
        cudaGraphExecKernelNodeSetParams(((lac_cuda_graph *)graph)->exec, node, &params));
}

const lac_program_driver lac_cuda_programs = {
    .preamble = preamble,
    .most_groups = {INT32_MAX, UINT16_MAX, UINT16_MAX},
    .build = build,
    .set_constant = set_constant,
    .unload = unload,
    .find = find,
    .occupancy = occupancy,
    .launch = launch,
    .update = update,
};
