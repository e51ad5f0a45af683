/* Threads work on numbered blocks at the same time, and finish them in order. The first failure in
 * that order is the one reported, so a message does not depend on the number of threads. */
#ifndef LAC_IO_RELAY_H
#define LAC_IO_RELAY_H

#include "core/error.h"

#include <pthread.h>
#include <stdatomic.h>
#include <stdint.h>

typedef struct {
    pthread_mutex_t lock;
    pthread_cond_t passed;
    _Atomic int64_t turn;
    _Atomic lac_status status;
    char message[512];
} lac_relay;

#define LAC_RELAY_INIT                                                        \
    {                                                                         \
        .lock = PTHREAD_MUTEX_INITIALIZER, .passed = PTHREAD_COND_INITIALIZER \
    }

/* Waits until every earlier block has passed. Returns their failure, if any. */
lac_status lac_relay_await(lac_relay *relay, int64_t block);

/* Ends the block's turn. A failure brings the calling thread's message with it. */
void lac_relay_pass(lac_relay *relay, lac_status status);

/* Once the threads are done: the first failure, with its message now the calling thread's. */
lac_status lac_relay_end(lac_relay *relay);

#endif
