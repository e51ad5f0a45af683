/* The dialect that kernels are written in: the common part of C11, CUDA C++ and OpenCL C 1.2.
 *
 * Functions are INLINE. Pointers to device memory are GLOBAL, and those to a group's shared memory
 * LOCAL. A line after the functions makes them a kernel:
 *
 * MAP_KERNEL(f)     f(a, i) for each i below a->count, in any order, on any device.
 * VECTOR_KERNEL(f)  The same for streaming loops whose items touch only their own elements, with
 *                   SIMD on the CPU. First, f_begin(a) may load device scalars into its private
 *                   copy of the arguments, or return false to do nothing.
 * REDUCE_KERNEL(f)  As a vector kernel, but f(a, i) returns a sums_t. They are added in a fixed
 *                   order, then f_finish(a, sums) runs once, unless f_begin says no.
 * SERIAL_KERNEL(f)  f(a) on one thread of any device. Launch it with a count of 1.
 * PARTS_KERNEL(f)   CPU only: f(a, part) on a->count threads, built for each instruction set.
 * GROUP_KERNEL(f, threads, shared_type)
 *                   GPU only: f(a, shared) on every thread of a->count groups. Groups may run in
 *                   any order, and every thread of a group must reach each barrier. */
#ifndef LAC_CORE_DIALECT_H
#define LAC_CORE_DIALECT_H

#if defined(__CUDACC__)
#include "core/dialect_cuda.h"
#elif defined(__OPENCL_VERSION__)
#include "core/dialect_opencl.h"
#else
#include "core/dialect_cpu.h"
#endif

#include "core/scalar.h"

INLINE int64_t min64(int64_t a, int64_t b)
{
    return a < b ? a : b;
}

INLINE int64_t max64(int64_t a, int64_t b)
{
    return a > b ? a : b;
}

/* The first position in sorted[first, last) that holds `key` or more; else `last`. */
INLINE idx_t lower_bound(GLOBAL const idx_t *sorted, idx_t first, idx_t last, idx_t key)
{
    while (first < last) {
        idx_t middle = first + (last - first) / 2;
        if (sorted[middle] < key)
            first = middle + 1;
        else
            last = middle;
    }
    return first;
}

/* What a reduction adds up: an inner product and two real sums. Leave the unused ones zero. */
typedef struct {
    val_t dot;
    real_t first, second;
} sums_t;

INLINE sums_t sums_of(val_t dot, real_t first, real_t second)
{
    sums_t sums = {dot, first, second};
    return sums;
}

INLINE sums_t sums_zero(void)
{
    return sums_of(val_zero(), 0, 0);
}

INLINE sums_t sums_add(sums_t a, sums_t b)
{
    return sums_of(val_add(a.dot, b.dot), a.first + b.first, a.second + b.second);
}

#include "core/group.h"

#if defined(__CUDACC__) || defined(__OPENCL_VERSION__)
#include "core/entry_gpu.h"
#else
#include "core/entry_cpu.h"
#endif

#endif
