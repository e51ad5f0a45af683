#include "core/lock.h"

/* Its address names the thread. */
static _Thread_local char self;

int lac_lock(lac_context *context)
{
    if (atomic_load_explicit(&context->lock.owner, memory_order_relaxed) != &self) {
        pthread_mutex_lock(&context->lock.mutex);
        atomic_store_explicit(&context->lock.owner, &self, memory_order_relaxed);
    }
    context->lock.depth++;
    return lac_device_enter(context);
}

void lac_unlock(lac_context *context, int previous)
{
    lac_device_leave(context, previous);
    if (--context->lock.depth > 0)
        return;
    atomic_store_explicit(&context->lock.owner, NULL, memory_order_relaxed);
    pthread_mutex_unlock(&context->lock.mutex);
}

void lac_await_change(lac_context *context)
{
    int depth = context->lock.depth;
    context->lock.depth = 0;
    context->lock.owner = NULL;
    pthread_cond_wait(&context->lock.changed, &context->lock.mutex);
    context->lock.owner = &self;
    context->lock.depth = depth;
}

void lac_announce_change(lac_context *context)
{
    pthread_cond_broadcast(&context->lock.changed);
}
