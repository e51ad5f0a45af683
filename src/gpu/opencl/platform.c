/* The loader, and the devices of all its platforms. */
#include "core/library.h"
#include "gpu/opencl/device.h"
#include "lacuna/device.h"

#include <stdio.h>

enum { MOST_PLATFORMS = 16 };

lac_opencl_api lac_cl;

static const lac_symbol symbols[] = {
#define FUNCTION(name) {"cl" #name, &lac_cl.name},
#include "gpu/opencl/functions.inc"
#undef FUNCTION
};

static lac_library loader = {"libOpenCL.so.1", symbols, LAC_COUNT(symbols), false};

/* Their contexts stay, and with them the programs built there. */
static cl_device_id ids[LAC_CL_DEVICES];
static cl_context contexts[LAC_CL_DEVICES];
static cl_uint device_count;

lac_status lac_cl_check(cl_int error)
{
    if (error == CL_SUCCESS)
        return LAC_OK;
    if (error == CL_MEM_OBJECT_ALLOCATION_FAILURE || error == CL_OUT_OF_HOST_MEMORY ||
        error == CL_INVALID_BUFFER_SIZE)
        return lac_fail(LAC_ERROR_MEMORY, "OpenCL is out of memory (error %d)", error);
    return lac_fail(LAC_ERROR_DEVICE, "OpenCL error %d", error);
}

static void find_devices(void)
{
    cl_platform_id platforms[MOST_PLATFORMS];
    cl_uint count = 0;
    lac_cl.GetPlatformIDs(MOST_PLATFORMS, platforms, &count);
    for (cl_uint i = 0; i < count && i < MOST_PLATFORMS; i++) {
        cl_uint found = 0, room = LAC_CL_DEVICES - device_count;
        if (!lac_cl.GetDeviceIDs(platforms[i], CL_DEVICE_TYPE_ALL, room, ids + device_count,
                                 &found))
            device_count += found < room ? found : room;
    }
}

lac_status lac_cl_count(int *count)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    if (lac_library_load(&loader))
        return lac_fail(LAC_ERROR_UNAVAILABLE, "opencl is unavailable: %s", lac_last_error());
    pthread_once(&once, find_devices);
    *count = (int)device_count;
    return *count > 0 ? LAC_OK
                      : lac_fail(LAC_ERROR_UNAVAILABLE,
                                 "opencl is unavailable: no platform with a device is installed");
}

cl_device_id lac_cl_device(int ordinal)
{
    return ids[ordinal];
}

lac_status lac_cl_shared_context(int ordinal, cl_context *context)
{
    static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
    cl_int error = CL_SUCCESS;
    pthread_mutex_lock(&lock);
    if (!contexts[ordinal])
        contexts[ordinal] = lac_cl.CreateContext(NULL, 1, &ids[ordinal], NULL, NULL, &error);
    *context = contexts[ordinal];
    pthread_mutex_unlock(&lock);
    return lac_cl_check(error);
}

int64_t lac_cl_property(cl_device_id id, cl_device_info name)
{
    int64_t value = 0;
    lac_cl.GetDeviceInfo(id, name, sizeof value, &value, NULL);
    return value;
}

static void text_property(cl_device_id id, cl_device_info name, char *text, int size)
{
    char whole[1024] = "";
    lac_cl.GetDeviceInfo(id, name, sizeof whole, whole, NULL);
    snprintf(text, (size_t)size, "%.*s", size - 1, whole);
}

lac_status lac_cl_describe(int ordinal, lac_device_info *info)
{
    cl_device_id id = ids[ordinal];
    cl_platform_id platform = NULL;
    char platform_name[1024] = "";
    CL_TRY(GetDeviceInfo(id, CL_DEVICE_PLATFORM, sizeof(cl_platform_id), &platform, NULL));
    CL_TRY(GetPlatformInfo(platform, CL_PLATFORM_NAME, sizeof platform_name, platform_name, NULL));
    snprintf(info->platform, sizeof info->platform, "%.*s", (int)sizeof info->platform - 1,
             platform_name);
    text_property(id, CL_DEVICE_NAME, info->name, sizeof info->name);
    text_property(id, CL_DEVICE_VENDOR, info->vendor, sizeof info->vendor);
    text_property(id, CL_DEVICE_VERSION, info->version, sizeof info->version);
    text_property(id, CL_DRIVER_VERSION, info->driver, sizeof info->driver);
    info->is_gpu = lac_cl_property(id, CL_DEVICE_TYPE) & CL_DEVICE_TYPE_GPU;
    info->has_fp64 = lac_cl_property(id, CL_DEVICE_DOUBLE_FP_CONFIG);
    info->units = (int)lac_cl_property(id, CL_DEVICE_MAX_COMPUTE_UNITS);
    info->clock_mhz = (int)lac_cl_property(id, CL_DEVICE_MAX_CLOCK_FREQUENCY);
    info->largest_group = (int)lac_cl_property(id, CL_DEVICE_MAX_WORK_GROUP_SIZE);
    info->memory_bytes = lac_cl_property(id, CL_DEVICE_GLOBAL_MEM_SIZE);
    info->cache_bytes = lac_cl_property(id, CL_DEVICE_GLOBAL_MEM_CACHE_SIZE);
    info->local_bytes = lac_cl_property(id, CL_DEVICE_LOCAL_MEM_SIZE);
    return LAC_OK;
}
