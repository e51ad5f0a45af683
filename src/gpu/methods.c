/* Every GPU method. Those of one operation stand in the order in which `auto` tries them. */
#include "gpu/gpu.h"
#include "gpu/spmv/spmv.h"

const lac_method *const lac_gpu_methods[] = {
    &lac_spmv_gpu_sliced,
    &lac_spmv_gpu_csr,
    &lac_spmv_balanced,
#ifdef LAC_HAS_CUDA
    &lac_spmv_cusparse,
#endif
    NULL,
};
