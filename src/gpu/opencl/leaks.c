/* PoCL's compiler leaks a little whenever its cache is cold. LeakSanitizer takes this list from
 * the program, not from a library, so a sanitized build puts this file into each program. */
#include "lacuna/status.h"

#ifdef LAC_SANITIZED
LAC_API const char *__lsan_default_suppressions(void)
{
    return "leak:libpocl\n";
}
#endif
