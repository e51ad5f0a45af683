/* Host and device memory. Counts may be zero; an allocation is never NULL even then. */
#ifndef LAC_CORE_MEMORY_H
#define LAC_CORE_MEMORY_H

#include "core/context.h"

/* Uninitialised and aligned to 64 bytes, or NULL with the message set. On a CPU context, host and
 * device memory are the same, and either kind of free takes either. */
void *lac_host_alloc(const lac_context *context, int64_t count, size_t size);
void lac_host_free(const lac_context *context, const void *block);

/* Bytes that the process can still take, by the machine's, its cgroup's and its own limits. */
int64_t lac_host_memory_available(void);

/* The same for the stream's device. */
int64_t lac_memory_available(lac_stream *stream);

/* Device memory, in stream order. A free follows the work on all of the context's streams. */
lac_status lac_alloc(lac_stream *stream, int64_t count, size_t size, void **block);
void lac_free(lac_stream *stream, const void *block);

/* An upload has read the host array, and a download has filled it, when it returns. */
lac_status lac_upload(lac_stream *stream, void *to, const void *from, int64_t count, size_t size);
lac_status lac_download(lac_stream *stream, void *to, const void *from, int64_t count, size_t size);
lac_status lac_copy(lac_stream *stream, void *to, const void *from, int64_t count, size_t size);
lac_status lac_fill(lac_stream *stream, void *to, unsigned char byte, int64_t count, size_t size);
lac_status lac_wait(lac_stream *stream);

/* A copy between any two devices. */
lac_status lac_transfer(lac_stream *to_stream, void *to, lac_stream *from_stream, const void *from,
                        int64_t count, size_t size);

/* Downloads array[position] of an index array. */
lac_status lac_read_index(lac_stream *stream, lac_index_type index, const void *array,
                          int64_t position, int64_t *value);

/* Device arrays that are freed together: take what is needed, then check `status` once.
 *
 *     lac_arena scratch = {.stream = stream};
 *     lac_status status = work(&scratch, ...);
 *     lac_arena_free(&scratch); */
enum { LAC_ARENA_BLOCKS = 40 };
typedef struct {
    lac_stream *stream;
    lac_status status; /* the first failure; later takes return NULL */
    int count;
    int64_t bytes;
    struct {
        void *address;
        int64_t bytes;
    } blocks[LAC_ARENA_BLOCKS];
} lac_arena;

void *lac_take(lac_arena *arena, int64_t count, size_t size);
void *lac_take_zeros(lac_arena *arena, int64_t count, size_t size);

/* Takes a block out of the arena and returns it: it is now the caller's to free. */
void *lac_arena_keep(lac_arena *arena, const void *block);

/* Leaves the arena empty and ready for use. */
void lac_arena_free(lac_arena *arena);

#endif
