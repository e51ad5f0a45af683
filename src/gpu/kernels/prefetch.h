/* For kernels: starts to bring a sector into a GPU's L2 cache. The address need not be valid. */
#ifndef LAC_GPU_PREFETCH_H
#define LAC_GPU_PREFETCH_H

#include "core/kernel.h"

INLINE void prefetch_sector(GLOBAL const void *address)
{
#if defined(__CUDACC__) || defined(LAC_NVIDIA)
    __asm__ volatile("prefetch.global.L2 [%0];" : : "l"((uint64_t)address));
#else
    (void)address;
#endif
}

#endif
