#include "ops/plan.h"

#define OPERATION(name) extern const lac_operation name;
#include "ops/operations.inc"
#undef OPERATION

const lac_operation *const lac_operations[] = {
#define OPERATION(name) &name,
#include "ops/operations.inc"
    NULL,
};
