#include "core/error.h"

#include "core/util.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

static _Thread_local char message[2048];

void lac_set_error(const char *format, ...)
{
    char next[sizeof message];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(next, sizeof next, format, arguments);
    va_end(arguments);
    memcpy(message, next, strlen(next) + 1);
}

const char *lac_last_error(void)
{
    return message;
}

const char *lac_status_name(lac_status status)
{
    static const char *const names[] = {
        [LAC_OK] = "ok",
        [LAC_ERROR_ARGUMENT] = "bad argument",
        [LAC_ERROR_SHAPE] = "shapes do not fit",
        [LAC_ERROR_INPUT] = "invalid input",
        [LAC_ERROR_IO] = "input or output failed",
        [LAC_ERROR_MEMORY] = "out of memory",
        [LAC_ERROR_OVERFLOW] = "too large for its type",
        [LAC_ERROR_UNAVAILABLE] = "unavailable",
        [LAC_ERROR_DEVICE] = "device failure",
        [LAC_ERROR_BUILD] = "kernel build failed",
        [LAC_ERROR_CAPTURE] = "cannot be captured",
        [LAC_ERROR_ZERO_PIVOT] = "zero pivot",
        [LAC_ERROR_NOT_CONVERGED] = "not converged",
        [LAC_ERROR_MISMATCH] = "differs from the reference",
    };
    return (size_t)status < LAC_COUNT(names) ? names[status] : "unknown status";
}

const char *lac_version(void)
{
    return LAC_VERSION;
}
