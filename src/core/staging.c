/* Transfers of pageable host arrays. The device copies one pinned slot while several host threads
 * fill or empty the other. */
#include "core/memory.h"
#include "core/queue.h"

enum { SLOTS = 2, SLOT_BYTES = 8 << 20, WORTH_STAGING = 12 << 20 };

struct lac_staging {
    lac_pin pin;
    void *last_use[SLOTS]; /* native events; NULL for an idle slot */
};

typedef struct {
    lac_stream *stream;
    char *to;
    const char *from;
    size_t bytes;
} transfer;

/* Piece i of a transfer, and the slot that it goes through. */
typedef struct {
    char *to, *slot;
    const char *from;
    size_t bytes;
    void **last_use;
} piece;

static int64_t piece_count(const transfer *t)
{
    return lac_ceil_div((int64_t)t->bytes, SLOT_BYTES);
}

static piece piece_of(const transfer *t, int64_t i)
{
    struct lac_staging *staging = lac_context_of(t->stream)->staging;
    int64_t first = i * SLOT_BYTES;
    return (piece){.to = t->to + first,
                   .from = t->from + first,
                   .slot = (char *)staging->pin.memory + i % SLOTS * SLOT_BYTES,
                   .bytes = (size_t)lac_min(SLOT_BYTES, (int64_t)t->bytes - first),
                   .last_use = &staging->last_use[i % SLOTS]};
}

/* Without pinned memory to spare, transfers are merely slower. */
static bool open_staging(lac_stream *stream)
{
    lac_context *context = lac_context_of(stream);
    if (context->staging)
        return true;
    struct lac_staging *staging = lac_host_alloc(context, 1, sizeof *staging);
    if (staging)
        *staging = (struct lac_staging){0};
    if (staging && lac_queues_of(stream)->pin(stream, SLOTS * SLOT_BYTES, &staging->pin) == LAC_OK)
        context->staging = staging;
    else
        lac_host_free(context, staging);
    return context->staging;
}

static void forget_use(const lac_queue_driver *queues, void **last_use)
{
    if (*last_use)
        queues->forget(*last_use);
    *last_use = NULL;
}

void lac_staging_free(lac_context *context)
{
    struct lac_staging *staging = context->staging;
    if (!staging)
        return;
    for (int slot = 0; slot < SLOTS; slot++)
        forget_use(lac_queues_of(context), &staging->last_use[slot]);
    lac_queues_of(context)->unpin(&context->own_stream, &staging->pin);
    lac_host_free(context, staging);
}

static lac_status mark_use(lac_stream *stream, piece p)
{
    forget_use(lac_queues_of(stream), p.last_use);
    return lac_queues_of(stream)->record(stream, p.last_use);
}

static lac_status await_slot(lac_stream *stream, piece p)
{
    return *p.last_use ? lac_queues_of(stream)->wait(*p.last_use) : LAC_OK;
}

static lac_status upload(const transfer *t)
{
    lac_stream *stream = t->stream;
    for (int64_t i = 0; i < piece_count(t); i++) {
        piece p = piece_of(t, i);
        LAC_TRY(await_slot(stream, p));
        lac_host_copy(lac_context_of(stream), p.slot, p.from, p.bytes);
        LAC_TRY(lac_queues_of(stream)->start_copy(stream, p.to, p.slot, p.bytes, LAC_TO_DEVICE));
        LAC_TRY(mark_use(stream, p));
    }
    return lac_wait(stream);
}

static lac_status download(const transfer *t)
{
    lac_stream *stream = t->stream;
    for (int64_t i = 0; i <= piece_count(t); i++) {
        if (i < piece_count(t)) {
            piece p = piece_of(t, i);
            LAC_TRY(await_slot(stream, p));
            LAC_TRY(
                lac_queues_of(stream)->start_copy(stream, p.slot, p.from, p.bytes, LAC_TO_HOST));
            LAC_TRY(mark_use(stream, p));
        }
        if (i > 0) {
            piece p = piece_of(t, i - 1);
            LAC_TRY(await_slot(stream, p));
            lac_host_copy(lac_context_of(stream), p.to, p.slot, p.bytes);
        }
    }
    return LAC_OK;
}

/* Both halves of each piece are queued, so the calling thread waits for nothing. */
static lac_status queue_pieces(const transfer *t, lac_direction direction)
{
    lac_stream *stream = t->stream;
    const lac_queue_driver *queues = lac_queues_of(stream);
    for (int64_t i = 0; i < piece_count(t); i++) {
        piece p = piece_of(t, i);
        if (*p.last_use)
            LAC_TRY(queues->follow(stream, *p.last_use));
        if (direction == LAC_TO_DEVICE) {
            LAC_TRY(queues->start_host_copy(stream, p.slot, p.from, p.bytes));
            LAC_TRY(queues->start_copy(stream, p.to, p.slot, p.bytes, direction));
        } else {
            LAC_TRY(queues->start_copy(stream, p.slot, p.from, p.bytes, direction));
            LAC_TRY(queues->start_host_copy(stream, p.to, p.slot, p.bytes));
        }
        LAC_TRY(mark_use(stream, p));
    }
    return LAC_OK;
}

static bool is_staged(const transfer *t, lac_direction direction)
{
    const void *host = direction == LAC_TO_DEVICE ? t->from : t->to;
    return lac_queues_of(t->stream)->wants_staging(lac_context_of(t->stream), host) &&
           open_staging(t->stream);
}

lac_status lac_queue_copy(lac_stream *stream, void *to, const void *from, size_t bytes,
                          lac_direction direction)
{
    const transfer t = {stream, to, from, bytes};
    if (direction != LAC_WITHIN_DEVICE && bytes >= WORTH_STAGING && is_staged(&t, direction))
        return direction == LAC_TO_DEVICE ? upload(&t) : download(&t);
    LAC_TRY(lac_queues_of(stream)->start_copy(stream, to, from, bytes, direction));
    return direction == LAC_WITHIN_DEVICE ? LAC_OK : lac_wait(stream);
}

lac_status lac_start_transfer(lac_stream *stream, void *to, const void *from, size_t bytes,
                              lac_direction direction)
{
    const transfer t = {stream, to, from, bytes};
    const lac_queue_driver *queues = lac_queues_of(stream);
    if (bytes == 0 || to == from)
        return LAC_OK;
    if (!queues)
        return lac_context_of(stream)->driver->copy(stream, to, from, bytes, direction);
    if (queues->start_host_copy && is_staged(&t, direction))
        return queue_pieces(&t, direction);
    return queues->start_copy(stream, to, from, bytes, direction);
}
