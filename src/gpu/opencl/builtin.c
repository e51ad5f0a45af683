/* Builds the embedded kernel sources on first use and starts their kernels. */
#include "gpu/opencl/device.h"

#include "core/memory.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Programs in our shared cl_contexts stay for the life of the process. Those in a caller's go with
 * the context that adopted it. Platforms keep their own caches on disk. */
typedef struct built_program {
    const void *owner;
    const lac_image *image;
    int variant;
    cl_program program;
    struct built_program *next;
} built_program;

static built_program *built;
static pthread_mutex_t built_lock = PTHREAD_MUTEX_INITIALIZER;

static lac_status build(const lac_context *context, const lac_builtin *kernel, cl_program *program)
{
    const lac_opencl_device *device = context->device;
    char options[96];
    snprintf(options, sizeof options, "-w -DLAC_KERNEL_CODE -DLAC_VARIANT=%d%s", kernel->variant,
             device->is_nvidia ? " -DLAC_NVIDIA" : "");
    lac_module module = {0};
    lac_status status = lac_cl_build(context, kernel->image->source, options, &module);
    if (status == LAC_ERROR_BUILD)
        lac_set_error("%s did not build:\n%s", kernel->image->name, module.log);
    lac_host_free(context, module.log);
    *program = module.native;
    return status;
}

static lac_status find_or_build(const lac_context *context, const lac_builtin *kernel,
                                cl_program *program)
{
    const lac_opencl_device *device = context->device;
    const void *owner = context->own_stream.adopted ? (const void *)context : device->context;
    for (const built_program *known = built; known; known = known->next) {
        if (known->owner == owner && known->image == kernel->image &&
            known->variant == kernel->variant) {
            *program = known->program;
            return LAC_OK;
        }
    }
    LAC_TRY(build(context, kernel, program));
    built_program *entry = malloc(sizeof *entry);
    if (!entry) {
        lac_cl.ReleaseProgram(*program);
        return lac_fail(LAC_ERROR_MEMORY, "out of memory on the host");
    }
    *entry = (built_program){owner, kernel->image, kernel->variant, *program, built};
    built = entry;
    return LAC_OK;
}

void lac_cl_drop_builtins(const lac_context *context)
{
    const lac_opencl_device *device = context->device;
    for (int i = 0; i < LAC_KERNEL_SLOTS; i++) {
        if (device->kernels[i].first.handle)
            lac_cl.ReleaseKernel(device->kernels[i].first.handle);
        if (device->kernels[i].finish.handle)
            lac_cl.ReleaseKernel(device->kernels[i].finish.handle);
    }
    pthread_mutex_lock(&built_lock);
    for (built_program **link = &built, *known = built; known; known = *link) {
        if (known->owner != context) {
            link = &known->next;
            continue;
        }
        *link = known->next;
        lac_cl.ReleaseProgram(known->program);
        free(known);
    }
    pthread_mutex_unlock(&built_lock);
}

static lac_status load(lac_context *context, const lac_builtin *kernel, const char *entry,
                       lac_entry *loaded)
{
    LAC_TRY(lac_check_precision(context, (lac_value_type)(LAC_F32 + kernel->variant / 2)));
    cl_program program = NULL;
    pthread_mutex_lock(&built_lock);
    lac_status status = find_or_build(context, kernel, &program);
    pthread_mutex_unlock(&built_lock);
    LAC_TRY(status);
    cl_int error = CL_SUCCESS;
    loaded->handle = lac_cl.CreateKernel(program, entry, &error);
    return lac_cl_check(error);
}

/* The parameters are those of ENTRY in core/dialect_opencl.h. */
static lac_status start(lac_stream *stream, lac_entry entry, const lac_launch *launch,
                        int64_t groups, int parts)
{
    cl_kernel handle = entry.handle;
    size_t words[MOST_WORDS] = {0}, offset = 0;
    memcpy(words, launch->args, launch->size);
    for (int i = 0; i < MOST_ARRAYS; i++) {
        cl_mem buffer = NULL;
        if (i < launch->arrays) {
            const void *address = NULL;
            memcpy(&address, &words[i], sizeof address);
            buffer = lac_cl_buffer(address, &words[i]);
            if (address && !buffer)
                return lac_cl_foreign_address();
        }
        CL_TRY(SetKernelArg(handle, 3 + (cl_uint)i, sizeof(cl_mem), &buffer));
    }
    cl_mem partials = lac_cl_buffer(stream->partials, &offset);
    CL_TRY(SetKernelArg(handle, 0, sizeof words, words));
    CL_TRY(SetKernelArg(handle, 1, sizeof(cl_mem), &partials));
    CL_TRY(SetKernelArg(handle, 2, sizeof parts, &parts));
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
