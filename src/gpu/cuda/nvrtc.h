/* Compiles CUDA C++ with NVRTC, which is loaded on first use. */
#ifndef LAC_GPU_CUDA_NVRTC_H
#define LAC_GPU_CUDA_NVRTC_H

#include "core/program.h"

/* Sets the module's log and, on success, its binary. `architecture` is 90 for capability 9.0. */
lac_status lac_nvrtc_compile(const lac_context *context, int architecture, const char *source,
                             const char *options, lac_module *module);

#endif
