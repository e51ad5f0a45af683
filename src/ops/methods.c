#include "ops/methods.h"

#include <stdio.h>
#include <string.h>

static bool lists(const lac_method *const *list, const lac_method *method)
{
    while (list && *list && *list != method)
        list++;
    return list && *list;
}

const lac_method *lac_method_at(const lac_context *context, const lac_operation *operation,
                                int index)
{
    const lac_driver *driver = context->driver;
    for (const lac_method *const *method = driver->methods; method && *method; method++)
        if ((*method)->operation == operation && (*method)->devices & driver->kind && index-- == 0)
            return *method;
    /* A driver may list a method for all devices too, to rank it among its own. */
    for (const lac_method *const *method = operation->methods; *method; method++)
        if ((*method)->devices & driver->kind && !lists(driver->methods, *method) && index-- == 0)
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
