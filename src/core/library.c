#include "core/library.h"

#include "core/error.h"

#include <dlfcn.h>
#include <pthread.h>
#include <string.h>

static lac_status load(lac_library *library)
{
    void *handle = dlopen(library->file, RTLD_LAZY | RTLD_LOCAL);
    if (!handle)
        return lac_fail(LAC_ERROR_UNAVAILABLE, "%s", dlerror());
    for (size_t i = 0; i < library->count; i++) {
        void *address = dlsym(handle, library->symbols[i].name);
        if (!address)
            return lac_fail(LAC_ERROR_UNAVAILABLE, "%s", dlerror());
        memcpy(library->symbols[i].slot, &address, sizeof address);
    }
    library->loaded = true;
    return LAC_OK;
}

lac_status lac_library_load(lac_library *library)
{
    static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
    pthread_mutex_lock(&lock);
    lac_status status = library->loaded ? LAC_OK : load(library);
    pthread_mutex_unlock(&lock);
    return status;
}
