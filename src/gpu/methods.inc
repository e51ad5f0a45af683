/* Every GPU method. Those of one operation stand in the order in which `auto` tries them. */
METHOD(lac_spmv_stored)
METHOD(lac_spmv_gpu_diagonal)
METHOD(lac_spmv_gpu_sliced)
METHOD(lac_spmv_tiled)
METHOD(lac_spmv_gpu_csr)
METHOD(lac_spmv_balanced)
#ifdef LAC_HAS_CUDA
METHOD(lac_spmm_cusparse)
#endif
METHOD(lac_spmm_gpu)
#include "gpu/products.inc"
#include "gpu/triangular.inc"
#include "gpu/graphs.inc"

#ifdef LAC_HAS_CUDA
METHOD(lac_spmv_cusparse)
METHOD(lac_sddmm_cusparse)
#endif
