/* Until the conversions exist, whatever needs one fails. */
#include "core/error.h"

#define PENDING(name)                                                      \
    LAC_API __attribute__((weak)) lac_status name(void)                    \
    {                                                                      \
        return lac_fail(LAC_ERROR_UNAVAILABLE, #name " is not built yet"); \
    }
PENDING(lac_matrix_convert)
PENDING(lac_matrix_bytes_as)
PENDING(lac_matrix_to_dense)
PENDING(lac_matrix_from_dense)
