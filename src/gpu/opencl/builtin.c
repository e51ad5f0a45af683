/* Builds the embedded kernel sources on first use and starts their kernels. */
#include "gpu/opencl/device.h"

#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Built programs stay for the life of the process. */
typedef struct built_program {
    cl_context context;
    const lac_image *image;
    int variant;
    cl_program program;
    struct built_program *next;
} built_program;

static built_program *built;
static pthread_mutex_t built_lock = PTHREAD_MUTEX_INITIALIZER;

static lac_status build_failure(const lac_opencl_device *device, cl_program program,
                                const char *name)
{
    size_t size = 0;
    lac_cl.GetProgramBuildInfo(program, device->id, CL_PROGRAM_BUILD_LOG, 0, NULL, &size);
    char *log = calloc(size + 1, 1);
    if (log)
        lac_cl.GetProgramBuildInfo(program, device->id, CL_PROGRAM_BUILD_LOG, size, log, NULL);
    lac_set_error("%s did not build:\n%s", name, log ? log : "");
    free(log);
    return LAC_ERROR_BUILD;
}

static lac_status build(const lac_opencl_device *device, const lac_builtin *kernel,
                        cl_program *program)
{
    char options[96];
    snprintf(options, sizeof options, "-w -DLAC_KERNEL_CODE -DLAC_VARIANT=%d%s", kernel->variant,
             device->is_nvidia ? " -DLAC_NVIDIA" : "");
    const char *source = kernel->image->source;
    cl_int error = CL_SUCCESS;
    *program = lac_cl.CreateProgramWithSource(device->context, 1, &source, NULL, &error);
    LAC_TRY(lac_cl_check(error));
    if (lac_cl.BuildProgram(*program, 1, &device->id, options, NULL, NULL) == CL_SUCCESS)
        return LAC_OK;
    lac_status status = build_failure(device, *program, kernel->image->name);
    lac_cl.ReleaseProgram(*program);
    return status;
}

static lac_status find_or_build(const lac_opencl_device *device, const lac_builtin *kernel,
                                cl_program *program)
{
    for (const built_program *known = built; known; known = known->next) {
        if (known->context == device->context && known->image == kernel->image &&
            known->variant == kernel->variant) {
            *program = known->program;
            return LAC_OK;
        }
    }
    LAC_TRY(build(device, kernel, program));
    built_program *entry = malloc(sizeof *entry);
    if (!entry) {
        lac_cl.ReleaseProgram(*program);
        return lac_fail(LAC_ERROR_MEMORY, "out of memory on the host");
    }
    *entry = (built_program){device->context, kernel->image, kernel->variant, *program, built};
    built = entry;
    return LAC_OK;
}

static lac_status load(lac_context *context, const lac_builtin *kernel, const char *entry,
                       void **handle)
{
    const lac_opencl_device *device = context->device;
    if (kernel->variant / 2 % 2 && !device->has_fp64)
        return lac_fail(LAC_ERROR_UNAVAILABLE, "%s has no double precision; use f32 or c64",
                        context->name);
    cl_program program = NULL;
    pthread_mutex_lock(&built_lock);
    lac_status status = find_or_build(device, kernel, &program);
    pthread_mutex_unlock(&built_lock);
    LAC_TRY(status);
    cl_int error = CL_SUCCESS;
    *handle = lac_cl.CreateKernel(program, entry, &error);
    return lac_cl_check(error);
}

/* The parameters are those of ENTRY in core/dialect_opencl.h. */
static lac_status start(lac_stream *stream, void *handle, const lac_launch *launch, int64_t groups,
                        int parts)
{
    size_t words[MOST_WORDS] = {0}, offset = 0;
    memcpy(words, launch->args, launch->size);
    for (int i = 0; i < MOST_ARRAYS; i++) {
        cl_mem buffer = NULL;
        if (i < launch->arrays) {
            const void *address = NULL;
            memcpy(&address, &words[i], sizeof address);
            buffer = lac_cl_buffer(address, &words[i]);
        }
        LAC_TRY(lac_cl_check(lac_cl.SetKernelArg(handle, 3 + (cl_uint)i, sizeof(cl_mem), &buffer)));
    }
    cl_mem partials = lac_cl_buffer(stream->partials, &offset);
    LAC_TRY(lac_cl_check(lac_cl.SetKernelArg(handle, 0, sizeof words, words)));
    LAC_TRY(lac_cl_check(lac_cl.SetKernelArg(handle, 1, sizeof(cl_mem), &partials)));
    LAC_TRY(lac_cl_check(lac_cl.SetKernelArg(handle, 2, sizeof parts, &parts)));
    size_t group = (size_t)launch->kernel->threads, threads = (size_t)groups * group;
    return lac_cl_check(lac_cl.EnqueueNDRangeKernel(stream->native, handle, 1, NULL, &threads,
                                                    &group, 0, NULL, NULL));
}

lac_status lac_cl_launch(lac_stream *stream, const lac_launch *launch)
{
    static const lac_launcher launcher = {load, start};
    lac_opencl_device *device = lac_context_of(stream)->device;
    return lac_gpu_launch(stream, &launcher, device->kernels, launch);
}
