/* Declaring and launching kernels.
 *
 * All code that depends on the value or index type is a kernel. NAME_kernels.h declares the
 * arguments; NAME_kernels.c holds the bodies (see dialect.h) and is compiled once per type variant
 * for the CPU, for CUDA and for OpenCL. Host code is compiled once, and sees val_t and idx_t as
 * void.
 *
 * The arguments of kernel `scale` are one struct, `scale_args`: first every pointer, then `count`,
 * then any other scalars. OpenCL relies on that order.
 *
 *     typedef struct {
 *         GLOBAL val_t *x;
 *         int64_t count;
 *         number_t factor;
 *     } scale_args;
 *     KERNEL_BY_VALUE(scale);
 *
 *     LAC_LAUNCH(stream, scale, lac_variant(type, index), .x = x, .count = n, .factor = two); */
#ifndef LAC_CORE_KERNEL_H
#define LAC_CORE_KERNEL_H

enum {
    GROUP_SIZE = 256,     /* threads in a GPU group, unless the kernel says otherwise */
    MOST_PARTIALS = 1024, /* groups or threads that share a reduction */
    MOST_ARRAYS = 16,     /* pointers among a kernel's arguments */
    MOST_WORDS = 48,      /* size of a kernel's arguments, in 8-byte words */
};

#if !defined(__CUDACC__) && !defined(__OPENCL_VERSION__)
#include "core/context.h"

enum { LAC_VARIANTS = 8, LAC_PARTIALS_BYTES = MOST_PARTIALS * 4 * sizeof(double) };

typedef enum { LAC_MAP, LAC_VECTOR, LAC_REDUCE, LAC_GROUP, LAC_PARTS } lac_kernel_kind;
typedef enum { LAC_BASELINE, LAC_AVX2, LAC_AVX512, LAC_CPU_LEVELS } lac_cpu_level;

/* The GPU code of one kernel file. */
typedef struct {
    const char *name;
    const char *source;                /* for OpenCL */
    const void *fatbins[LAC_VARIANTS]; /* for CUDA */
} lac_image;

/* Runs items [first, last) on the CPU. A reduction leaves its sums in partials[part]. */
typedef void lac_cpu_entry(const void *args, int64_t first, int64_t last, void *partials, int part);

/* One variant of one kernel. A reduction's second stage is `finish`, and NAME_finish on a GPU. */
typedef struct {
    const char *name;
    lac_kernel_kind kind;
    int threads;
    int variant;
    const lac_image *image;
    lac_cpu_entry *cpu[LAC_CPU_LEVELS];
    void (*finish)(const void *args, const void *partials, int parts);
} lac_builtin;

typedef struct lac_launch {
    const lac_builtin *kernel;
    const void *args;
    size_t size;
    int arrays;
    int64_t count;
} lac_launch;

/* Either type may be AUTO where the kernel does not depend on it. The 16-bit types get f32's
 * variant, whose kernels must then know the storage type from their arguments. */
static inline int lac_variant(lac_value_type type, lac_index_type index)
{
    return 2 * (type && !lac_is_storage_type(type) ? (int)type - LAC_F32 : 0) + (index == LAC_I64);
}

/* Queues a kernel. With a count of zero, only a reduction's finish runs. */
lac_status lac_launch_builtin(lac_stream *stream, const lac_builtin *kernel, const void *args,
                              size_t size, size_t count_offset);

#define LAC_LAUNCH_WITH(stream, name, variant, args)                                  \
    lac_launch_builtin(stream, name##_variants[variant], (const name##_args *){args}, \
                       sizeof(name##_args), offsetof(name##_args, count))
#define LAC_LAUNCH(stream, name, variant, ...) \
    LAC_LAUNCH_WITH(stream, name, variant, (&(name##_args){__VA_ARGS__}))
#endif

#ifdef LAC_KERNEL_CODE
#include "core/dialect.h"

#define KERNEL_VARIANTS(name, ...) typedef name##_args name##_declared
#else
#define GLOBAL
typedef void val_t, real_t, idx_t;

/* A value of the kernel's type, passed by value. */
typedef struct {
    uint64_t bits[2];
} number_t;
number_t lac_number(lac_value_type type, double re, double im);

#define KERNEL_VARIANTS(name, a, b, c, d, e, f, g, h)                                             \
    _Static_assert(sizeof(name##_args) <= 8 * MOST_WORDS &&                                       \
                       offsetof(name##_args, count) <= 8 * MOST_ARRAYS,                           \
                   "too many arguments");                                                         \
    extern const lac_builtin lac_##name##_##a, lac_##name##_##b, lac_##name##_##c,                \
        lac_##name##_##d, lac_##name##_##e, lac_##name##_##f, lac_##name##_##g, lac_##name##_##h; \
    __attribute__((unused)) static const lac_builtin *const name##_variants[LAC_VARIANTS] = {     \
        &lac_##name##_##a, &lac_##name##_##b, &lac_##name##_##c, &lac_##name##_##d,               \
        &lac_##name##_##e, &lac_##name##_##f, &lac_##name##_##g, &lac_##name##_##h}
#endif

/* Which types a kernel depends on. Its file states the same (see cmake/Kernels.cmake). */
#define KERNEL_BY_VALUE(name) KERNEL_VARIANTS(name, 0, 0, 2, 2, 4, 4, 6, 6)
#define KERNEL_BY_INDEX(name) KERNEL_VARIANTS(name, 0, 1, 0, 1, 0, 1, 0, 1)
#define KERNEL_BY_BOTH(name) KERNEL_VARIANTS(name, 0, 1, 2, 3, 4, 5, 6, 7)
#define KERNEL_BY_NONE(name) KERNEL_VARIANTS(name, 0, 0, 0, 0, 0, 0, 0, 0)

#endif
