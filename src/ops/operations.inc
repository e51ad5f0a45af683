/* Every operation that has plans. */
OPERATION(lac_spmv_operation)
OPERATION(lac_spmm_operation)
OPERATION(lac_sddmm_operation)
#include "ops/products.inc"
#include "ops/triangular.inc"
#include "ops/graphs.inc"
