/* Layers that turn one source into another: compression and UTF-16. */
#include "io/unpack.h"

#include "io/contents.h"

#include <errno.h>
#include <string.h>
#define ZLIB_CONST
#include <zlib.h>

static lac_status damaged(const char *cause)
{
    return lac_fail(LAC_ERROR_INPUT, "the packed data is damaged or truncated (%s)",
                    cause ? lac_quote((lac_text){cause, cause + strlen(cause)}).text : "no detail");
}

static lac_status unpacker_failure(const lac_unpacker *unpacker)
{
    if (unpacker->status)
        return unpacker->status;
    if (archive_errno(unpacker->archive) == ENOMEM)
        return lac_fail(LAC_ERROR_MEMORY, "out of memory while unpacking");
    return damaged(archive_error_string(unpacker->archive));
}

static la_ssize_t feed(struct archive *archive, void *state, const void **bytes)
{
    (void)archive;
    lac_unpacker *unpacker = state;
    lac_text *held = &unpacker->source->held;
    if (!lac_length(*held) && !unpacker->status)
        unpacker->status = lac_source_fill(unpacker->source);
    la_ssize_t size = unpacker->status ? -1 : lac_length(*held);
    *bytes = held->first;
    held->first = held->last;
    return size;
}

lac_status lac_unpacker_open(lac_unpacker *unpacker, lac_source *source,
                             void (*enable)(struct archive *archive))
{
    *unpacker = (lac_unpacker){archive_read_new(), source, LAC_OK};
    if (!unpacker->archive)
        return lac_fail(LAC_ERROR_MEMORY, "out of memory while unpacking");
    enable(unpacker->archive);
    return archive_read_open(unpacker->archive, unpacker, NULL, feed, NULL)
               ? unpacker_failure(unpacker)
               : LAC_OK;
}

void lac_unpacker_close(lac_unpacker *unpacker)
{
    archive_read_free(unpacker->archive);
}

lac_status lac_unpacker_next(lac_unpacker *unpacker, struct archive_entry **member)
{
    /* A warning is about metadata, such as a name that the locale cannot spell. */
    int result = archive_read_next_header(unpacker->archive, member);
    if (result == ARCHIVE_EOF)
        *member = NULL;
    bool fine = result == ARCHIVE_OK || result == ARCHIVE_EOF || result == ARCHIVE_WARN;
    return fine && !unpacker->status ? LAC_OK : unpacker_failure(unpacker);
}

static lac_status read_member(void *state, int64_t offset, char *to, int64_t size, int64_t *got)
{
    (void)offset;
    lac_unpacker *unpacker = state;
    *got = archive_read_data(unpacker->archive, to, (size_t)size);
    if (*got >= 0)
        return LAC_OK;
    *got = 0;
    return unpacker_failure(unpacker);
}

lac_input lac_unpacker_input(lac_unpacker *unpacker)
{
    return (lac_input){read_member, unpacker, -1};
}

static void enable_filters(struct archive *archive)
{
    archive_read_support_filter_bzip2(archive);
    archive_read_support_filter_xz(archive);
    archive_read_support_filter_zstd(archive);
    archive_read_support_format_raw(archive);
    archive_read_support_format_empty(archive);
}

lac_status lac_parse_compressed(lac_reading *reading, lac_source *source, lac_contents *contents)
{
    lac_unpacker unpacker;
    struct archive_entry *member = NULL;
    lac_status status = lac_unpacker_open(&unpacker, source, enable_filters);
    if (!status)
        status = lac_unpacker_next(&unpacker, &member);
    if (!status && archive_filter_code(unpacker.archive, 0) == ARCHIVE_FILTER_NONE)
        status = damaged("bad header");
    if (!status && !member)
        status = lac_fail(LAC_ERROR_INPUT, "the file is empty");
    if (!status)
        status = lac_parse_inner(reading, source, lac_unpacker_input(&unpacker), contents);
    lac_unpacker_close(&unpacker);
    return status;
}

/* libarchive does not verify gzip's checksum, so a damaged digit would pass. zlib does. */
typedef struct {
    z_stream stream;
    lac_source *source;
    bool between_members;
} gzip_reader;

static lac_status read_gzip(void *state, int64_t offset, char *to, int64_t size, int64_t *got)
{
    (void)offset;
    gzip_reader *gzip = state;
    z_stream *stream = &gzip->stream;
    lac_text *held = &gzip->source->held;
    for (*got = 0; !*got; *got = (char *)stream->next_out - to) {
        if (!lac_length(*held))
            LAC_TRY(lac_source_fill(gzip->source));
        /* As gzip does, ignore what follows the last member, such as a tape's padding. */
        if (gzip->between_members && !lac_source_starts_with(gzip->source, "\x1f", 1))
            return LAC_OK;
        stream->next_in = (const Bytef *)held->first;
        stream->avail_in = (uInt)lac_length(*held);
        stream->next_out = (Bytef *)to;
        stream->avail_out = (uInt)lac_min(size, INT32_MAX);
        int result = inflate(stream, Z_NO_FLUSH);
        held->first = (const char *)stream->next_in;
        gzip->between_members = result == Z_STREAM_END;
        if (result == Z_STREAM_END)
            inflateReset(stream);
        else if (result == Z_MEM_ERROR)
            return lac_fail(LAC_ERROR_MEMORY, "out of memory while unpacking");
        else if (result != Z_OK)
            return damaged(result == Z_BUF_ERROR ? "unexpected end of file" : stream->msg);
    }
    return LAC_OK;
}

lac_status lac_parse_gzip(lac_reading *reading, lac_source *source, lac_contents *contents)
{
    enum { GZIP_WRAPPER = 16 };
    gzip_reader gzip = {.source = source};
    if (inflateInit2(&gzip.stream, MAX_WBITS + GZIP_WRAPPER) != Z_OK)
        return lac_fail(LAC_ERROR_MEMORY, "out of memory while unpacking");
    lac_status status =
        lac_parse_inner(reading, source, (lac_input){read_gzip, &gzip, -1}, contents);
    inflateEnd(&gzip.stream);
    return status;
}

typedef struct {
    lac_source *source;
    int low; /* which byte of a pair is the low one */
} utf16_reader;

/* Only comments and titles may go beyond ASCII, and they are not kept. */
static lac_status read_utf16(void *state, int64_t offset, char *to, int64_t size, int64_t *got)
{
    (void)offset;
    const utf16_reader *utf16 = state;
    lac_text *held = &utf16->source->held;
    if (lac_length(*held) < 2)
        LAC_TRY(lac_source_fill(utf16->source));
    *got = lac_min(size, lac_length(*held) / 2);
    for (int64_t i = 0; i < *got; i++, held->first += 2)
        to[i] = held->first[!utf16->low] ? '?' : held->first[utf16->low];
    return LAC_OK;
}

lac_status lac_parse_utf16(lac_reading *reading, lac_source *source, lac_contents *contents)
{
    utf16_reader utf16 = {source, *source->held.first == '\xfe'};
    source->held.first += 2;
    return lac_parse_inner(reading, source, (lac_input){read_utf16, &utf16, -1}, contents);
}
