#include "ops/spmv/spmv.h"

const lac_operation *const lac_operations[] = {
    &lac_spmv_operation,
    NULL,
};
