#include "io/relay.h"

#include <stdio.h>

/* Some tens of microseconds: a turn usually comes sooner than a sleeping thread wakes. */
enum { SPINS = 1 << 17 };

lac_status lac_relay_await(lac_relay *relay, int64_t block)
{
    for (int spin = 0; spin < SPINS; spin++)
        if (relay->turn == block)
            return relay->status;
    pthread_mutex_lock(&relay->lock);
    while (relay->turn != block)
        pthread_cond_wait(&relay->passed, &relay->lock);
    pthread_mutex_unlock(&relay->lock);
    return relay->status;
}

void lac_relay_pass(lac_relay *relay, lac_status status)
{
    if (status && !relay->status) {
        snprintf(relay->message, sizeof relay->message, "%s", lac_last_error());
        relay->status = status;
    }
    pthread_mutex_lock(&relay->lock);
    relay->turn++;
    pthread_cond_broadcast(&relay->passed);
    pthread_mutex_unlock(&relay->lock);
}

lac_status lac_relay_end(lac_relay *relay)
{
    pthread_cond_destroy(&relay->passed);
    pthread_mutex_destroy(&relay->lock);
    return relay->status ? lac_fail(relay->status, "%s", relay->message) : LAC_OK;
}
