/* Events' callbacks. Each waits on a thread of its own, so unlike a driver's callback it may call
 * the driver, and it cannot hold up another. */
#include "core/call.h"
#include "core/event.h"
#include "core/lock.h"
#include "core/memory.h"

#include <string.h>

typedef struct lac_notice {
    lac_event *event;
    lac_event_callback *callback;
    void *user;
    struct lac_notice *next;
} notice;

static _Thread_local bool in_callback;

/* Drops a reference to the context unless it is the last. */
static bool release_shared(lac_context *context)
{
    int references = context->object.references;
    while (references > 1)
        if (atomic_compare_exchange_weak(&context->object.references, &references, references - 1))
            return true;
    return false;
}

static void *deliver(void *argument)
{
    notice *mine = argument;
    lac_context *context = lac_retain(lac_context_of(mine->event));
    in_callback = true;
    mine->callback(mine->user, mine->event, lac_event_outcome(mine->event));

    /* All is released before a waiter wakes, so that its last free really is the last. */
    int previous = lac_lock(context);
    notice **link = &context->notices;
    while (*link != mine)
        link = &(*link)->next;
    *link = mine->next;
    lac_release(mine->event);
    lac_host_free(context, mine);
    lac_announce_change(context);
    bool released = release_shared(context);
    lac_unlock(context, previous);
    if (!released)
        lac_release(context);
    return NULL;
}

static lac_status notify(lac_event *event, lac_event_callback *callback, void *user)
{
    LAC_REQUIRE(callback);
    lac_context *context = lac_context_of(event);
    notice *added = lac_host_alloc(context, 1, sizeof *added);
    if (!added)
        return LAC_ERROR_MEMORY;
    *added = (notice){lac_retain(event), callback, user, context->notices};
    pthread_t thread;
    int error = pthread_create(&thread, NULL, deliver, added);
    if (error) {
        lac_release(event);
        lac_host_free(context, added);
        return lac_fail(LAC_ERROR_MEMORY, "cannot start a callback's thread: %s", strerror(error));
    }
    pthread_detach(thread);
    context->notices = added;
    return LAC_OK;
}

lac_status lac_event_notify(lac_event *event, lac_event_callback *callback, void *user)
{
    return LAC_CAPTURABLE_CALL(event, notify(event, callback, user));
}

static bool any_due(const lac_context *context)
{
    for (const notice *pending = context->notices; pending; pending = pending->next)
        if (lac_event_is_over(pending->event))
            return true;
    return false;
}

void lac_await_callbacks(lac_context *context)
{
    while (!in_callback && any_due(context))
        lac_await_change(context);
}
