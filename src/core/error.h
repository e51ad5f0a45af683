/* Failing with a message. Rows, columns and lines in messages count from 1. */
#ifndef LAC_CORE_ERROR_H
#define LAC_CORE_ERROR_H

#include "lacuna/status.h"

LAC_BEGIN_DECLS

/* The arguments may include lac_last_error(), to put a cause in its context. */
__attribute__((format(printf, 1, 2))) void lac_set_error(const char *format, ...);

/* return lac_fail(LAC_ERROR_SHAPE, "x has %" PRId64 " rows", rows); */
#define lac_fail(status, ...) (lac_set_error(__VA_ARGS__), (lac_status)(status))

/* Returns a failure to the caller. For functions that have nothing to clean up. */
#define LAC_TRY(call)                \
    do {                             \
        lac_status failure = (call); \
        if (failure)                 \
            return failure;          \
    } while (0)

#define LAC_REQUIRE(pointer) \
    LAC_TRY((pointer) ? LAC_OK : lac_fail(LAC_ERROR_ARGUMENT, "%s is NULL", #pointer))

LAC_END_DECLS
#endif
