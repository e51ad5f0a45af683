#include "core/program.h"

#include "core/memory.h"

#include <string.h>

lac_status lac_text_create(const lac_context *context, const void *bytes, size_t size, char **text)
{
    *text = lac_host_alloc(context, 1, size < SIZE_MAX ? size + 1 : size);
    if (!*text)
        return LAC_ERROR_MEMORY;
    if (bytes)
        memcpy(*text, bytes, size);
    else
        memset(*text, 0, size);
    (*text)[size] = '\0';
    return LAC_OK;
}
