/* Loads the embedded fatbins and starts their kernels. */
#include "gpu/cuda/device.h"

#include <pthread.h>

/* Loaded fatbins serve every device and stay for the life of the process. */
static struct {
    const void *fatbin;
    cudaLibrary_t library;
} loaded[LAC_KERNEL_SLOTS];
static pthread_mutex_t loaded_lock = PTHREAD_MUTEX_INITIALIZER;

static lac_status load(lac_context *context, const lac_builtin *kernel, const char *entry,
                       void **handle)
{
    (void)context;
    const void *fatbin = kernel->image->fatbins[kernel->variant];
    cudaError_t error = cudaSuccess;
    pthread_mutex_lock(&loaded_lock);
    size_t i = 0;
    while (loaded[i].fatbin && loaded[i].fatbin != fatbin)
        i++;
    if (!loaded[i].fatbin)
        error = cudaLibraryLoadData(&loaded[i].library, fatbin, NULL, NULL, 0, NULL, NULL, 0);
    cudaKernel_t found = NULL;
    if (error == cudaSuccess) {
        loaded[i].fatbin = fatbin;
        error = cudaLibraryGetKernel(&found, loaded[i].library, entry);
    }
    pthread_mutex_unlock(&loaded_lock);
    struct cudaFuncAttributes attributes;
    if (error == cudaSuccess) /* loading is lazy until something asks about the code */
        error = cudaFuncGetAttributes(&attributes, found);
    *handle = error == cudaSuccess ? found : NULL;
    return lac_cuda_check(error);
}

static lac_status start(lac_stream *stream, void *handle, const lac_launch *launch, int64_t groups,
                        int parts)
{
    void *parameters[] = {(void *)launch->args, &stream->partials, &parts};
    dim3 grid = {(unsigned)groups, 1, 1}, group = {(unsigned)launch->kernel->threads, 1, 1};
    return lac_cuda_check(cudaLaunchKernel(handle, grid, group, parameters, 0, stream->native));
}

lac_status lac_cuda_launch(lac_stream *stream, const lac_launch *launch)
{
    static const lac_launcher launcher = {load, start};
    lac_cuda_device *device = lac_context_of(stream)->device;
    return lac_gpu_launch(stream, &launcher, device->kernels, launch);
}
