/* The devices that a context can be made on. */
#ifndef LACUNA_DEVICE_H
#define LACUNA_DEVICE_H

#include "lacuna/types.h"

LAC_BEGIN_DECLS

/* A number that does not apply to the device is zero. */
typedef struct lac_device_info {
    char id[24]; /* for lac_context_create: "cpu", "cuda:0", "opencl:1" */
    char name[128];
    char vendor[64];
    char platform[64];
    char version[128]; /* instruction set, compute capability or OpenCL version */
    char driver[64];
    bool is_gpu;
    bool has_fp64;
    int units; /* threads, multiprocessors or compute units */
    int clock_mhz;
    int largest_group;
    int64_t memory_bytes;
    int64_t cache_bytes;
    int64_t local_bytes; /* shared by a group */
} lac_device_info;

/* "cpu", "cuda", "opencl", then NULL. */
LAC_API const char *lac_backend_name(int index);

/* The number of a back end's devices. With none, LAC_ERROR_UNAVAILABLE's message says why. */
LAC_API lac_status lac_device_count(const char *backend, int *count);
LAC_API lac_status lac_device_describe(const char *backend, int ordinal, lac_device_info *info);

LAC_END_DECLS
#endif
