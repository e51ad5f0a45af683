/* Failing with a message, in the command and in the modules that it loads. */
#ifndef LAC_CLI_FAILURE_H
#define LAC_CLI_FAILURE_H

#include "lacuna/status.h"

#define CLI_TRY(call)                \
    do {                             \
        lac_status failure = (call); \
        if (failure)                 \
            return failure;          \
    } while (0)

/* return cli_fail(LAC_ERROR_ARGUMENT, "..."); the arguments may include cli_error(). */
#define cli_fail(status, ...) (cli_set_error(__VA_ARGS__), (lac_status)(status))
LAC_API __attribute__((format(printf, 1, 2))) void cli_set_error(const char *format, ...);

/* Takes the message of the latest failure: cli_fail's if one is pending, else the library's. */
const char *cli_error(void);

#endif
