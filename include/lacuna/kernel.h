/* The caller's own kernels: CUDA C++ or OpenCL C on those devices, and C functions on the CPU.
 *
 * Source that uses these predefined macros serves both CUDA and OpenCL: LAC_KERNEL, LAC_GLOBAL,
 * LAC_SHARED, LAC_INT64, LAC_ITEM, LAC_THREAD, LAC_GROUP and LAC_BARRIER.
 *
 *     LAC_KERNEL void scale(LAC_INT64 n, double factor, LAC_GLOBAL double *x)
 *     {
 *         if (LAC_ITEM < n)
 *             x[LAC_ITEM] *= factor;
 *     } */
#ifndef LACUNA_KERNEL_H
#define LACUNA_KERNEL_H

#include "lacuna/types.h"

LAC_BEGIN_DECLS

typedef struct lac_program lac_program;
typedef struct lac_kernel lac_kernel;

typedef enum {
    LAC_ARG_NONE,
    LAC_ARG_I32,
    LAC_ARG_I64,
    LAC_ARG_F32,
    LAC_ARG_F64,
    LAC_ARG_INPUT,
    LAC_ARG_OUTPUT,
    LAC_ARG_ADDRESS,
} lac_arg_kind;

/* A kernel's argument, or a program's constant. Make one with the functions below. */
typedef struct {
    lac_arg_kind kind;
    union {
        int32_t i32;
        int64_t i64;
        float f32;
        double f64;
        const lac_dense *dense;
        const void *address;
    } value;
} lac_arg;

LAC_API lac_arg lac_arg_i32(int32_t value);
LAC_API lac_arg lac_arg_i64(int64_t value);
LAC_API lac_arg lac_arg_f32(float value);
LAC_API lac_arg lac_arg_f64(double value);

/* A pointer to values that the kernel only reads, and to values that it may also write. */
LAC_API lac_arg lac_arg_input(const lac_dense *dense);
LAC_API lac_arg lac_arg_output(lac_dense *dense);

/* Any device address, such as a matrix's array, or NULL. The caller keeps the memory alive. */
LAC_API lac_arg lac_arg_address(const void *address);

/* Both copy their input. A binary is a cubin, fatbin or PTX, or the OpenCL device's own. */
LAC_API lac_status lac_program_from_source(lac_context *context, const char *source,
                                           lac_program **program);
LAC_API lac_status lac_program_from_binary(lac_context *context, const void *binary, size_t size,
                                           lac_program **program);

/* Before the build, fixes a specialisation constant to a number: a macro in source, or a
 * __constant__ variable in a CUDA binary. */
LAC_API lac_status lac_program_set_constant(lac_program *program, const char *name, lac_arg value);

/* `options` are the compiler's, separated by spaces, or NULL. LAC_ERROR_BUILD's message holds the
 * start of the log; a failed build may be tried again. */
LAC_API lac_status lac_program_build(lac_program *program, const char *options);

typedef enum { LAC_NOT_BUILT, LAC_BUILT, LAC_BUILD_FAILED } lac_build_state;
LAC_API lac_build_state lac_program_state(const lac_program *program);

/* All that the compiler said, warnings included. Never NULL; valid until the next build. */
LAC_API const char *lac_program_log(const lac_program *program);

/* The built code, which lac_program_from_binary takes on a like device. The program owns it. */
LAC_API lac_status lac_program_binary(lac_program *program, const void **binary, size_t *size);

LAC_API void lac_program_free(lac_program *program);

/* Finds a kernel by name, after building the program if that has not been done. */
LAC_API lac_status lac_kernel_create(lac_program *program, const char *name, lac_kernel **kernel);

/* The CPU's kernel, called once per launch. args[i] is the array, or points to the number. */
typedef void lac_host_function(void *const *args, const int64_t items[3]);
LAC_API lac_status lac_kernel_from_function(lac_context *context, lac_host_function *function,
                                            lac_kernel **kernel);

/* The stream of launches that name none; NULL for the context's. */
LAC_API lac_status lac_kernel_set_stream(lac_kernel *kernel, lac_stream *stream);

LAC_API void lac_kernel_free(lac_kernel *kernel);

typedef struct {
    int largest_group;
    int required_group[3]; /* fixed by reqd_work_group_size at compile time; else zeros */
    int preferred_multiple;
    int64_t private_bytes; /* per thread */
    int64_t local_bytes;   /* per group, as declared in the source */
} lac_kernel_info;

LAC_API lac_status lac_kernel_describe(const lac_kernel *kernel, lac_kernel_info *info);

/* The group size that keeps the most threads at work, and the fewest groups that fill the device.
 */
LAC_API lac_status lac_kernel_occupancy(const lac_kernel *kernel, size_t shared_bytes,
                                        int *group_size, int *least_groups);

enum { LAC_MOST_ARGS = 32 };

typedef struct {
    lac_kernel *kernel;
    /* Threads in each dimension; zero after the first counts as 1. They are rounded up to whole
     * groups, so the kernel must check its bounds. */
    int64_t items[3];
    int group[3]; /* all zero: the required size, or else that of lac_kernel_occupancy */
    /* Memory per group: CUDA's extern __shared__, or one more __local parameter in OpenCL. */
    size_t shared_bytes;
    lac_arg args[LAC_MOST_ARGS]; /* up to the first that is left zero */
} lac_kernel_params;

/* Queues the kernel on `stream`, or with NULL on the kernel's. It can be captured. */
LAC_API lac_status lac_kernel_launch(lac_stream *stream, const lac_kernel_params *params);

/* A kernel as a solver's operator or preconditioner: {.apply = lac_kernel_apply, .user = &params}.
 * It is launched on the context's stream with x and y, followed by the arguments in `params`. */
LAC_API lac_status lac_kernel_apply(void *params, const lac_dense *x, lac_dense *y);

LAC_END_DECLS
#endif
