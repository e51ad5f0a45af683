#include "ops/methods.h"

#include <stdio.h>
#include <string.h>

const lac_method *lac_method_at(const lac_context *context, const lac_operation *operation,
                                int index)
{
    const lac_method *const *lists[] = {context->driver->methods, operation->methods};
    for (size_t i = 0; i < LAC_COUNT(lists); i++)
        for (const lac_method *const *method = lists[i]; method && *method; method++)
            if ((*method)->operation == operation && (*method)->devices & context->driver->kind &&
                index-- == 0)
                return *method;
    return NULL;
}

lac_status lac_method_named(const lac_context *context, const lac_operation *operation,
                            const char *name, const lac_method **method)
{
    char known[256] = "auto";
    for (int i = 0; (*method = lac_method_at(context, operation, i)); i++) {
        if (strcmp((*method)->name, name) == 0)
            return LAC_OK;
        size_t length = strlen(known);
        snprintf(known + length, sizeof known - length, ", %s", (*method)->name);
    }
    return lac_fail(LAC_ERROR_UNAVAILABLE, "%s has no method \"%s\" on %s; it has %s",
                    operation->name, name, context->name, known);
}

const char *lac_method_name(const lac_context *context, const char *operation, int index)
{
    for (const lac_operation *const *each = lac_operations; context && operation && *each; each++) {
        if (strcmp((*each)->name, operation) == 0) {
            const lac_method *method = lac_method_at(context, *each, index);
            return method ? method->name : NULL;
        }
    }
    return NULL;
}
