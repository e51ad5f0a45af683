#include "gpu/gpu.h"
#include "ops/plan.h"

#define METHOD(name) extern const lac_method name;
#include "gpu/methods.inc"
#undef METHOD

const lac_method *const lac_gpu_methods[] = {
#define METHOD(name) &name,
#include "gpu/methods.inc"
    NULL,
};
