#include "core/lock.h"
#include "core/memory.h"

#include <string.h>

void *lac_object_create(lac_context *context, size_t size, void (*destroy)(void *handle))
{
    lac_object *object = lac_host_alloc(context, 1, size);
    if (!object)
        return NULL;
    memset(object, 0, size);
    object->context = lac_retain(context);
    object->destroy = destroy;
    atomic_init(&object->references, 1);
    return object;
}

void *lac_retain(const void *handle)
{
    lac_object *object = (lac_object *)handle;
    if (object && atomic_fetch_add(&object->references, 1) == 0 && object->pooled)
        atomic_fetch_add(&object->context->object.references, 1);
    return object;
}

void lac_release(const void *handle)
{
    lac_object *object = (lac_object *)handle;
    if (!object || atomic_fetch_sub(&object->references, 1) > 1)
        return;
    lac_context *context = object->context;
    if (object == &context->object) {
        object->destroy(context);
        return;
    }
    int previous = lac_lock(context);
    if (object->destroy)
        object->destroy(object);
    lac_unlock(context, previous);
    if (!object->pooled)
        lac_host_free(context, object);
    lac_release(context);
}

lac_status lac_check_context(const lac_context *context, const void *handle, const char *name)
{
    const lac_object *object = handle;
    if (!object)
        return lac_fail(LAC_ERROR_ARGUMENT, "%s is NULL", name);
    if (object->context != context)
        return lac_fail(LAC_ERROR_ARGUMENT,
                        "%s belongs to another context (on %s) than the other operands (on %s); "
                        "copy it over first",
                        name, object->context->name, context->name);
    return LAC_OK;
}
