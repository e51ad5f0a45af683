/* Events from the inside. The context's lock guards them. */
#ifndef LAC_CORE_EVENT_H
#define LAC_CORE_EVENT_H

#include "core/context.h"
#include "lacuna/stream.h"

struct lac_event {
    lac_object object;
    atomic_int handles; /* the caller's references */
    bool by_user;
    /* The host has no more say: the event is over, or `native` tells. What follows is then fixed.
     */
    atomic_bool decided;
    lac_status outcome;
    void *native;
    double time; /* the host's, when it was decided */
};

/* Whether a wait for the event would return at once. */
bool lac_event_is_over(const lac_event *event);

/* Blocks until the event is over, and returns its outcome. The lock need not be held. */
lac_status lac_event_outcome(const lac_event *event);

/* Returns once the callbacks of all events that are over have run; inside a callback, at once. */
void lac_await_callbacks(lac_context *context);

#endif
