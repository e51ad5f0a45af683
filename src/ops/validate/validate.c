/* Runs the check of every operation by every method. */
#include "core/call.h"
#include "ops/methods.h"
#include "ops/operands.h"

#include <stdio.h>
#include <string.h>

static bool wanted(const char *filter, const char *name)
{
    return !filter || strcmp(filter, name) == 0;
}

static lac_status check_one(const lac_matrix *a, const lac_operation *operation, const char *method,
                            const lac_validate_options *options)
{
    lac_check check = {.operation = operation->name, .method = method};
    check.status = operation->check(a, method, &check.verdict);
    char message[512];
    snprintf(message, sizeof message, "%s", check.status ? lac_last_error() : "");
    check.message = message;
    if (options->report)
        options->report(options->user, &check);
    return check.status ? lac_fail(check.status, "%s by %s: %s", check.operation, method, message)
                        : LAC_OK;
}

static lac_status check_operation_name(const char *name)
{
    char known[256] = "";
    for (const lac_operation *const *operation = lac_operations; *operation; operation++) {
        if (wanted(name, (*operation)->name))
            return LAC_OK;
        size_t length = strlen(known);
        snprintf(known + length, sizeof known - length, "%s%s", length ? ", " : "",
                 (*operation)->name);
    }
    return lac_fail(LAC_ERROR_ARGUMENT, "\"%s\" is no operation; choose one of %s", name, known);
}

static lac_status validate(const lac_matrix *a, const lac_validate_options *options)
{
    LAC_TRY(lac_check_computable(a->desc.type));
    LAC_TRY(check_operation_name(options->operation));
    lac_status first = LAC_ERROR_UNAVAILABLE;
    char message[640] = ""; /* of the first failure, or else of the first check that declined */
    for (const lac_operation *const *operation = lac_operations; *operation; operation++) {
        if (!wanted(options->operation, (*operation)->name))
            continue;
        const lac_method *method = NULL;
        /* `auto` runs one of the listed methods, so it needs a check only when asked for. */
        bool automatic = options->method && strcmp(options->method, "auto") == 0;
        for (int i = 0; (method = lac_method_at(lac_context_of(a), *operation, i)); i++) {
            if (automatic ? i > 0 : !wanted(options->method, method->name))
                continue;
            lac_status status =
                check_one(a, *operation, automatic ? "auto" : method->name, options);
            if (status == LAC_ERROR_UNAVAILABLE ? first && !*message
                                                : !first || first == LAC_ERROR_UNAVAILABLE) {
                first = status;
                snprintf(message, sizeof message, "%s", lac_last_error());
            }
        }
    }
    if (first && !*message)
        return lac_fail(first, "no such method on %s", lac_context_of(a)->name);
    return first ? lac_fail(first, "%s", message) : LAC_OK;
}

lac_status lac_validate(const lac_matrix *a, const lac_validate_options *options)
{
    return LAC_CALL(a, validate(a, options ? options : &(lac_validate_options){0}));
}
