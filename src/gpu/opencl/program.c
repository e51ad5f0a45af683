/* The caller's kernels on OpenCL. */
#include "core/program.h"

#include "core/memory.h"
#include "gpu/opencl/device.h"

#include <stdio.h>
#include <string.h>

/* OpenCL has no occupancy query. A GPU's compute unit holds about this many threads. */
enum { RESIDENT_THREADS = 2048 };

static const char preamble[] = "#ifdef cl_khr_fp64\n"
                               "#pragma OPENCL EXTENSION cl_khr_fp64 : enable\n"
                               "#endif\n"
                               "#define LAC_KERNEL __kernel\n"
                               "#define LAC_GLOBAL __global\n"
                               "#define LAC_SHARED __local\n"
                               "#define LAC_INT64 long\n"
                               "#define LAC_ITEM ((long)get_global_id(0))\n"
                               "#define LAC_THREAD ((int)get_local_id(0))\n"
                               "#define LAC_GROUP ((long)get_group_id(0))\n"
                               "#define LAC_BARRIER barrier(CLK_LOCAL_MEM_FENCE | "
                               "CLK_GLOBAL_MEM_FENCE)\n";

static lac_status fetch_log(const lac_context *context, cl_program program, char **log)
{
    const lac_opencl_device *device = context->device;
    size_t size = 0;
    lac_cl.GetProgramBuildInfo(program, device->id, CL_PROGRAM_BUILD_LOG, 0, NULL, &size);
    LAC_TRY(lac_text_create(context, NULL, size, log));
    lac_cl.GetProgramBuildInfo(program, device->id, CL_PROGRAM_BUILD_LOG, size, *log, NULL);
    return LAC_OK;
}

lac_status lac_cl_build(const lac_context *context, const char *source, const char *options,
                        lac_module *module)
{
    const lac_opencl_device *device = context->device;
    const unsigned char *binary = (const unsigned char *)module->binary;
    cl_int error = CL_SUCCESS;
    cl_program program =
        source ? lac_cl.CreateProgramWithSource(device->context, 1, &source, NULL, &error)
               : lac_cl.CreateProgramWithBinary(device->context, 1, &device->id,
                                                &module->binary_size, &binary, NULL, &error);
    if (error == CL_INVALID_BINARY)
        return lac_fail(LAC_ERROR_BUILD, "the binary is not one for %s", context->name);
    LAC_TRY(lac_cl_check(error));
    error = lac_cl.BuildProgram(program, 1, &device->id, options, NULL, NULL);
    lac_status status = fetch_log(context, program, &module->log);
    if (!status && error)
        status = lac_fail(LAC_ERROR_BUILD, "the program did not build (OpenCL error %d)", error);
    if (status)
        lac_cl.ReleaseProgram(program);
    else
        module->native = program;
    return status;
}

static lac_status build(lac_context *context, const char *source, const char *options,
                        lac_module *module)
{
    static const char ours[] = "-cl-kernel-arg-info ";
    size_t size = sizeof ours + strlen(options);
    char *all = NULL;
    LAC_TRY(lac_text_create(context, NULL, size, &all));
    snprintf(all, size, "%s%s", source ? ours : "", options);
    lac_status status = lac_cl_build(context, source, all, module);
    lac_host_free(context, all);
    return status;
}

/* A program has a binary for each device of its cl_context, but is built for ours alone. */
static lac_status fetch_binary(lac_context *context, lac_module *module)
{
    size_t sizes[LAC_CL_DEVICES] = {0}, ours = 0;
    char *binaries[LAC_CL_DEVICES] = {0};
    CL_TRY(GetProgramInfo(module->native, CL_PROGRAM_BINARY_SIZES, sizeof sizes, sizes, NULL));
    while (ours < LAC_CL_DEVICES && sizes[ours] == 0)
        ours++;
    if (ours == LAC_CL_DEVICES)
        return lac_fail(LAC_ERROR_UNAVAILABLE, "%s gives out no binaries", context->name);
    LAC_TRY(lac_text_create(context, NULL, sizes[ours], &binaries[ours]));
    cl_int error =
        lac_cl.GetProgramInfo(module->native, CL_PROGRAM_BINARIES, sizeof binaries, binaries, NULL);
    if (error) {
        lac_host_free(context, binaries[ours]);
        return lac_cl_check(error);
    }
    module->binary = binaries[ours];
    module->binary_size = sizes[ours];
    return LAC_OK;
}

static void unload(lac_stream *stream, void *module)
{
    (void)stream;
    lac_cl.ReleaseProgram(module);
}

static int64_t kernel_property(cl_kernel kernel, cl_device_id id, cl_kernel_work_group_info name)
{
    int64_t value = 0;
    lac_cl.GetKernelWorkGroupInfo(kernel, id, name, sizeof value, &value, NULL);
    return value;
}

static lac_parameter_kind parameter_kind(cl_kernel kernel, cl_uint i)
{
    cl_kernel_arg_address_qualifier space = 0;
    if (lac_cl.GetKernelArgInfo(kernel, i, CL_KERNEL_ARG_ADDRESS_QUALIFIER, sizeof space, &space,
                                NULL))
        return LAC_ANY_PARAMETER;
    return space == CL_KERNEL_ARG_ADDRESS_PRIVATE ? LAC_NUMBER_PARAMETER : LAC_ARRAY_PARAMETER;
}

static lac_status find(lac_context *context, void *module, const char *name, lac_function *function)
{
    cl_device_id id = ((const lac_opencl_device *)context->device)->id;
    cl_int error = CL_SUCCESS;
    cl_kernel kernel = function->native = lac_cl.CreateKernel(module, name, &error);
    if (error == CL_INVALID_KERNEL_NAME)
        return lac_fail(LAC_ERROR_ARGUMENT, "the program has no kernel \"%s\"", name);
    LAC_TRY(lac_cl_check(error));

    size_t required[3] = {0};
    cl_uint count = 0;
    CL_TRY(GetKernelWorkGroupInfo(kernel, id, CL_KERNEL_COMPILE_WORK_GROUP_SIZE, sizeof required,
                                  required, NULL));
    CL_TRY(GetKernelInfo(kernel, CL_KERNEL_NUM_ARGS, sizeof count, &count, NULL));
    function->info = (lac_kernel_info){
        .largest_group = (int)lac_max(kernel_property(kernel, id, CL_KERNEL_WORK_GROUP_SIZE),
                                      (int64_t)(required[0] * required[1] * required[2])),
        .required_group = {(int)required[0], (int)required[1], (int)required[2]},
        .preferred_multiple =
            (int)kernel_property(kernel, id, CL_KERNEL_PREFERRED_WORK_GROUP_SIZE_MULTIPLE),
        .private_bytes = kernel_property(kernel, id, CL_KERNEL_PRIVATE_MEM_SIZE),
        .local_bytes = kernel_property(kernel, id, CL_KERNEL_LOCAL_MEM_SIZE)};
    function->most_local_bytes = lac_cl_property(id, CL_DEVICE_LOCAL_MEM_SIZE);
    function->parameter_count = (int)count;
    for (cl_uint i = 0; i < count && i < LAC_MOST_ARGS; i++)
        function->parameters[i].kind = parameter_kind(kernel, i);
    return LAC_OK;
}

static void forget(void *function)
{
    lac_cl.ReleaseKernel(function);
}

static lac_status occupancy(lac_context *context, const lac_function *function, size_t shared_bytes,
                            int *group_size, int *least_groups)
{
    const lac_opencl_device *device = context->device;
    const lac_kernel_info *info = &function->info;
    const int *required = info->required_group;
    int size = (int)lac_min(GROUP_SIZE, info->largest_group);
    if (info->preferred_multiple > 0 && size > info->preferred_multiple)
        size -= size % info->preferred_multiple;
    *group_size = required[0] ? required[0] * required[1] * required[2] : size;

    bool gpu = lac_cl_property(device->id, CL_DEVICE_TYPE) & CL_DEVICE_TYPE_GPU;
    int64_t by_threads = gpu ? RESIDENT_THREADS / *group_size : 1;
    int64_t by_memory =
        function->most_local_bytes / lac_max(1, info->local_bytes + (int64_t)shared_bytes);
    *least_groups = context->units * (int)lac_max(1, lac_min(by_threads, by_memory));
    return LAC_OK;
}

const lac_program_driver lac_opencl_programs = {
    .preamble = preamble,
    .shared_is_a_parameter = true,
    .most_groups = {INT32_MAX, INT32_MAX, INT32_MAX},
    .build = build,
    .fetch_binary = fetch_binary,
    .unload = unload,
    .find = find,
    .forget = forget,
    .occupancy = occupancy,
    .launch = lac_cl_invoke,
};
