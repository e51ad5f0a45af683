#include "lacuna/opencl.h"
#include "ops/runtime/fixtures.h"

TEST(other_devices_have_no_opencl_handles)
{
    struct _cl_command_queue *queue = NULL;
    struct _cl_mem *buffer = NULL;
    size_t offset = 0;
    FAILS(lac_stream_get_opencl(lac_context_stream(test_context), &queue), LAC_ERROR_ARGUMENT,
          "not on opencl");
    ck_assert_int_ne(lac_opencl_locate(&offset, &buffer, &offset), LAC_OK);
}

#ifdef LAC_HAS_OPENCL
#include "core/memory.h"
#include "core/queue.h"
#include "gpu/opencl/device.h"

#include <stdlib.h>

#define CL(call) ck_assert_int_eq(lac_cl.call, CL_SUCCESS)

static lac_opencl_device *opencl_device(void)
{
    if (!on("opencl"))
        test_skip("it needs OpenCL");
    return on("opencl") ? test_context->device : NULL;
}

DEVICE_TEST(a_context_adopts_the_callers_queue_and_buffer)
{
    const lac_opencl_device *device = opencl_device();
    if (!device)
        return;
    double values[4] = {1, 2, 3, 4};
    cl_context theirs = lac_cl.CreateContext(NULL, 1, &device->id, NULL, NULL, NULL);
    cl_command_queue queue = lac_cl.CreateCommandQueue(theirs, device->id, 0, NULL), given = NULL;
    cl_command_queue second = lac_cl.CreateCommandQueue(theirs, device->id, 0, NULL);
    cl_mem buffer = lac_cl.CreateBuffer(theirs, CL_MEM_COPY_HOST_PTR, 32, values, NULL),
           found = NULL;
    lac_context *context = NULL;
    lac_stream *stream = NULL;
    lac_dense *x = NULL;
    void *address = NULL;
    size_t offset = 0;
    FAILS(lac_stream_from_opencl(test_context, queue, &stream), LAC_ERROR_ARGUMENT, "cl_context");
    FAILS(lac_opencl_import(test_context, buffer, &address), LAC_ERROR_ARGUMENT, "cl_context");

    OK(lac_context_from_opencl(queue, NULL, &context));
    ck_assert_str_eq(lac_context_device(context), lac_context_device(test_context));
    OK(lac_stream_get_opencl(lac_context_stream(context), &given));
    OK(lac_opencl_import(context, buffer, &address));
    OK(lac_check_address(context, address, "x"));
    FAILS(lac_check_address(test_context, address, "x"), LAC_ERROR_ARGUMENT, "x is not in");
    OK(lac_dense_wrap(context, 2, 1, LAC_F64, (double *)address + 1, &x));
    OK(lac_opencl_locate(lac_dense_values(x), &found, &offset));
    ck_assert(given == queue && found == buffer && offset == 8);
    OK(lac_stream_from_opencl(context, second, &stream));
    OK(lac_context_set_stream(context, stream));
    OK(lac_dense_fill(x, lac_real(9)));
    CL(EnqueueReadBuffer(second, buffer, true, 0, 32, values, 0, NULL, NULL));
    ck_assert(values[0] == 1 && values[1] == 9 && values[2] == 9 && values[3] == 4);
    CL(ReleaseMemObject(buffer));
    CL(ReleaseCommandQueue(queue));
    CL(ReleaseCommandQueue(second));
    CL(ReleaseContext(theirs));
    EXPECT_ALL(x, 9);
    lac_dense_free(x);
    lac_opencl_forget(address);
    lac_stream_free(stream);
    lac_context_free(context);
}

DEVICE_TEST(opencl_refuses_a_host_pointer)
{
    if (!opencl_device())
        return;
    double values[2] = {0};
    FAILS(lac_check_address(test_context, values, "x"), LAC_ERROR_ARGUMENT, "lac_opencl_import");
    FAILS(lac_download(test_context->stream, values, values + 1, 1, 8), LAC_ERROR_ARGUMENT,
          "lac_opencl_import");
}

DEVICE_TEST(opencl_stages_large_transfers)
{
    lac_opencl_device *device = opencl_device();
    if (!device)
        return;
    device->shares_host_memory = false;
    int64_t n = (3 << 20) + 5;
    double *values = test_alloc(n, 8);
    for (int64_t i = 0; i < n; i++)
        values[i] = (double)i;
    lac_dense *x = filled(test_context, n, 0);
    OK(lac_dense_set(x, values));
    ck_assert(memcmp(fetch(x), values, (size_t)n * 8) == 0);
    ck_assert_ptr_nonnull(test_context->staging);
    lac_dense_free(x);
}

static atomic_int live[2];

static void *allocate(void *theirs, lac_memory memory, size_t bytes)
{
    void *block = NULL;
    live[memory]++;
    if (memory == LAC_DEVICE_MEMORY)
        return lac_cl.CreateBuffer(theirs, CL_MEM_READ_WRITE, bytes, NULL, NULL);
    return posix_memalign(&block, 64, bytes) ? NULL : block;
}

static void release(void *theirs, lac_memory memory, void *block)
{
    (void)theirs;
    live[memory]--;
    if (memory == LAC_DEVICE_MEMORY)
        lac_cl.ReleaseMemObject(block);
    else
        free(block);
}

DEVICE_TEST(opencl_takes_the_callers_allocator)
{
    const lac_opencl_device *device = opencl_device();
    if (!device)
        return;
    lac_context *context = NULL;
    lac_context_options options = {.allocator = {allocate, release, device->context}};
    OK(lac_context_create_with(test_device, &options, &context));
    lac_dense *x = filled(context, 100, 3);
    EXPECT_ALL(x, 3);
    ck_assert(live[LAC_HOST_MEMORY] > 0 && live[LAC_DEVICE_MEMORY] > 1);
    lac_context_free(context);
    lac_dense_free(x);
    ck_assert(live[LAC_HOST_MEMORY] == 0 && live[LAC_DEVICE_MEMORY] == 0);
}
#endif
