/* libarchive over a source. */
#ifndef LAC_IO_UNPACK_H
#define LAC_IO_UNPACK_H

#include "io/source.h"

#include <archive.h>
#include <archive_entry.h>

typedef struct {
    struct archive *archive;
    lac_source *source;
    lac_status status; /* a failure of the source, whose message stands */
} lac_unpacker;

/* `enable` chooses the filters and formats. Close it even after a failure. */
lac_status lac_unpacker_open(lac_unpacker *unpacker, lac_source *source,
                             void (*enable)(struct archive *archive));
void lac_unpacker_close(lac_unpacker *unpacker);

/* Moves to the next member. `*member` is NULL after the last. */
lac_status lac_unpacker_next(lac_unpacker *unpacker, struct archive_entry **member);

/* The bytes of the current member. */
lac_input lac_unpacker_input(lac_unpacker *unpacker);

#endif
