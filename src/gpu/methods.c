/* Every GPU method. Those of one operation stand in the order in which `auto` tries them. */
#include "gpu/gpu.h"
#include "ops/plan.h"

const lac_method *const lac_gpu_methods[] = {
    NULL,
};
