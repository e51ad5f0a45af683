/* The context's lock. It is recursive, and taking it makes the device the current one. */
#ifndef LAC_CORE_LOCK_H
#define LAC_CORE_LOCK_H

#include "core/context.h"

/* Locking returns what unlocking needs to restore the thread's device. */
int lac_lock(lac_context *context);
void lac_unlock(lac_context *context, int previous);

/* Gives the lock up, however often it was taken, until another thread announces a change. */
void lac_await_change(lac_context *context);
void lac_announce_change(lac_context *context);

#endif
