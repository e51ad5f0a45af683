/* Finding the methods that a device has for an operation. */
#ifndef LAC_OPS_METHODS_H
#define LAC_OPS_METHODS_H

#include "ops/plan.h"

/* In the order in which `auto` tries them; NULL past the last. */
const lac_method *lac_method_at(const lac_context *context, const lac_operation *operation,
                                int index);

/* LAC_ERROR_UNAVAILABLE lists the methods that there are. */
lac_status lac_method_named(const lac_context *context, const lac_operation *operation,
                            const char *name, const lac_method **method);

#endif
