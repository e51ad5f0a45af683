/* Bytes that are read once, from start to end: a file, memory, or what another source unpacks to.
 */
#ifndef LAC_IO_SOURCE_H
#define LAC_IO_SOURCE_H

#include "core/context.h"
#include "io/text.h"

enum { LAC_BLOCK_BYTES = 256 << 10 }; /* text and its entries fit the second-level cache */

typedef struct {
    /* Reads up to `size` bytes; `*got` is 0 only at the end. Bytes are asked for in order, unless
     * the input has a known size: then at any `offset`, from several threads. */
    lac_status (*read)(void *state, int64_t offset, char *to, int64_t size, int64_t *got);
    void *state;
    int64_t size; /* negative if unknown */
} lac_input;

typedef struct {
    const lac_context *context;
    lac_input input;
    int64_t capacity; /* of the buffer, which bounds the length of a line */
    char *buffer;
    lac_text held;  /* read from the input, and not yet taken */
    int64_t offset; /* of the input's next byte */
    int64_t line;   /* lines taken */
    bool ended;     /* the input has no more */
} lac_source;

/* Holds the first `capacity` bytes when it returns. Close it even after a failure. */
lac_status lac_source_open(lac_source *source, const lac_context *context, lac_input input,
                           int64_t capacity);
void lac_source_close(lac_source *source);

/* Holds as many bytes as fit. What was taken before is no longer valid. */
lac_status lac_source_fill(lac_source *source);

bool lac_source_starts_with(const lac_source *source, const char *magic, size_t length);

/* The bytes not yet taken, or a negative number if that is unknown. */
int64_t lac_source_remaining(const lac_source *source);

/* Takes `size` bytes, or fewer at the end. */
lac_status lac_source_read(lac_source *source, void *to, int64_t size, int64_t *got);

/* Takes a line, which stays valid until the next call. `line->first` is NULL at the end. */
lac_status lac_source_line(lac_source *source, lac_text *line);

/* Whole lines for one thread: `size` bytes, of which those from `held` on are still in the input,
 * at `offset`. */
typedef struct {
    char *text; /* room for the source's capacity, a line end, and LAC_TEXT_PADDING */
    int64_t size, held, offset;
} lac_lines;

/* Takes the next lines, none at the end. One thread at a time may claim, but all may fetch. Once
 * fetched, the last line has a line end too. */
lac_status lac_source_claim(lac_source *source, lac_lines *lines);
lac_status lac_source_fetch(const lac_source *source, lac_lines *lines);

/* An input over bytes in memory. */
lac_input lac_memory_input(const lac_text *bytes);

#endif
