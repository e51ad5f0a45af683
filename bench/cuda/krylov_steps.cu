#include "cuda/krylov_steps.h"

#include <cuComplex.h>

namespace
{

constexpr int THREADS = 256;

__device__ cuFloatComplex operator*(cuFloatComplex a, cuFloatComplex b)
{
    return cuCmulf(a, b);
}

__device__ cuDoubleComplex operator*(cuDoubleComplex a, cuDoubleComplex b)
{
    return cuCmul(a, b);
}

__device__ cuFloatComplex operator/(cuFloatComplex a, cuFloatComplex b)
{
    return cuCdivf(a, b);
}

__device__ cuDoubleComplex operator/(cuDoubleComplex a, cuDoubleComplex b)
{
    return cuCdiv(a, b);
}

template <class T> __global__ void quotient(char *slots, int s, int a, int b, int c, int d)
{
    auto at = [=](int slot) -> T & { return *reinterpret_cast<T *>(slots + SCALAR_BYTES * slot); };
    at(s) = at(a) / at(b) * (at(c) / at(d));
    at(s + 1) = T{-1} * at(s);
}

template <class T> __global__ void scale_each(int64_t n, const T *d, const T *x, T *y)
{
    int64_t i = int64_t{blockIdx.x} * THREADS + threadIdx.x;
    if (i < n)
        y[i] = d[i] * x[i];
}

template <class T, class Index>
__global__ void invert_diagonal(int64_t n, const Index *offsets, const Index *columns,
                                const T *values, T *inverse)
{
    int64_t row = int64_t{blockIdx.x} * THREADS + threadIdx.x;
    if (row >= n)
        return;
    Index k = offsets[row];
    while (columns[k] != row) /* the operation admits only full diagonals */
        k++;
    inverse[row] = T{1} / values[k];
}

/* Calls `launch` with a zero of the type. */
template <class Launch> cudaError_t with_type(cudaDataType type, Launch launch)
{
    if (type == CUDA_R_32F)
        launch(float{});
    else if (type == CUDA_R_64F)
        launch(double{});
    else if (type == CUDA_C_32F)
        launch(cuFloatComplex{});
    else
        launch(cuDoubleComplex{});
    return cudaGetLastError();
}

unsigned blocks(int64_t n)
{
    return static_cast<unsigned>(n / THREADS + 1);
}

} // namespace

cudaError_t launch_quotient(cudaStream_t stream, cudaDataType type, void *slots, int s, int a,
                            int b, int c, int d)
{
    return with_type(type, [=](auto zero) {
        quotient<decltype(zero)><<<1, 1, 0, stream>>>(static_cast<char *>(slots), s, a, b, c, d);
    });
}

cudaError_t launch_scale_each(cudaStream_t stream, cudaDataType type, int64_t n, const void *d,
                              const void *x, void *y)
{
    return with_type(type, [=](auto zero) {
        using T = decltype(zero);
        scale_each<<<blocks(n), THREADS, 0, stream>>>(n, (const T *)d, (const T *)x, (T *)y);
    });
}

cudaError_t launch_invert_diagonal(cudaStream_t stream, cudaDataType type, bool wide, int64_t n,
                                   const void *offsets, const void *columns, const void *values,
                                   void *inverse)
{
    return with_type(type, [=](auto zero) {
        using T = decltype(zero);
        if (wide)
            invert_diagonal<<<blocks(n), THREADS, 0, stream>>>(n, (const int64_t *)offsets,
                                                               (const int64_t *)columns,
                                                               (const T *)values, (T *)inverse);
        else
            invert_diagonal<<<blocks(n), THREADS, 0, stream>>>(n, (const int32_t *)offsets,
                                                               (const int32_t *)columns,
                                                               (const T *)values, (T *)inverse);
    });
}
