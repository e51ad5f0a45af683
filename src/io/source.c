#include "io/source.h"

#include "core/memory.h"
#include "io/scan.h"

enum { PROBE_BYTES = 256 };

lac_status lac_source_open(lac_source *source, const lac_context *context, lac_input input,
                           int64_t capacity)
{
    char *buffer = lac_host_alloc(context, capacity + LAC_TEXT_PADDING, 1);
    *source = (lac_source){.context = context,
                           .input = input,
                           .capacity = capacity,
                           .buffer = buffer,
                           .held = {buffer, buffer}};
    return buffer ? lac_source_fill(source) : LAC_ERROR_MEMORY;
}

void lac_source_close(lac_source *source)
{
    lac_host_free(source->context, source->buffer);
}

/* Falls short of `size` only at the end. */
static lac_status read_at(const lac_input *input, int64_t offset, char *to, int64_t size,
                          int64_t *got)
{
    if (input->size >= 0)
        size = lac_min(size, input->size - offset);
    *got = 0;
    for (int64_t step = 1; *got < size && step; *got += step)
        LAC_TRY(input->read(input->state, offset + *got, to + *got, size - *got, &step));
    return LAC_OK;
}

static lac_status read_next(lac_source *source, char *to, int64_t size, int64_t *got)
{
    *got = 0;
    if (source->ended)
        return LAC_OK;
    LAC_TRY(read_at(&source->input, source->offset, to, size, got));
    source->offset += *got;
    source->ended = *got < size;
    return LAC_OK;
}

lac_status lac_source_fill(lac_source *source)
{
    int64_t held = lac_length(source->held), got = 0;
    memmove(source->buffer, source->held.first, (size_t)held);
    lac_status status = read_next(source, source->buffer + held, source->capacity - held, &got);
    source->held = (lac_text){source->buffer, source->buffer + held + got};
    memset(source->buffer + held + got, 0, LAC_TEXT_PADDING);
    return status;
}

bool lac_source_starts_with(const lac_source *source, const char *magic, size_t length)
{
    return (size_t)lac_length(source->held) >= length && !memcmp(source->held.first, magic, length);
}

int64_t lac_source_remaining(const lac_source *source)
{
    if (source->ended)
        return lac_length(source->held);
    return source->input.size < 0 ? -1
                                  : lac_length(source->held) + source->input.size - source->offset;
}

lac_status lac_source_read(lac_source *source, void *to, int64_t size, int64_t *got)
{
    int64_t held = lac_min(lac_length(source->held), size);
    memcpy(to, source->held.first, (size_t)held);
    source->held.first += held;
    LAC_TRY(read_next(source, (char *)to + held, size - held, got));
    *got += held;
    return LAC_OK;
}

static lac_status too_long(const lac_source *source)
{
    return lac_fail(LAC_ERROR_INPUT, "the line is longer than %" PRId64 " bytes", source->capacity);
}

lac_status lac_source_line(lac_source *source, lac_text *line)
{
    lac_text rest = source->held;
    *line = lac_take_line(&rest);
    /* A line that reaches the end of the buffer may go on, if only by the LF of a CR LF. */
    if (!lac_length(rest) && !source->ended) {
        LAC_TRY(lac_source_fill(source));
        rest = source->held;
        *line = lac_take_line(&rest);
        if (!lac_length(rest) && !source->ended)
            return lac_at_line(too_long(source), source->line + 1);
    }
    if (!lac_length(source->held))
        *line = (lac_text){NULL, NULL};
    source->line += line->first != NULL;
    source->held = rest;
    return LAC_OK;
}

/* The bytes up to the last line end. A final CR may be half of one, so it does not count. */
static int64_t whole_lines(const char *text, int64_t size)
{
    size -= size > 0 && text[size - 1] == '\r';
    while (size > 0 && !lac_is_line_end(text[size - 1]))
        size--;
    return size;
}

/* Looks only at the end of a block, so that threads can read the rest at the same time. It claims
 * nothing if no line ends there. */
static lac_status claim_unread(lac_source *source, lac_lines *lines)
{
    int64_t ahead = source->capacity - lines->held - PROBE_BYTES, got = 0;
    if (ahead < 0 || source->offset + ahead + PROBE_BYTES >= source->input.size)
        return LAC_OK;
    char probe[PROBE_BYTES];
    LAC_TRY(read_at(&source->input, source->offset + ahead, probe, PROBE_BYTES, &got));
    int64_t kept = whole_lines(probe, got);
    if (kept) {
        lines->size = lines->held + ahead + kept;
        source->offset += ahead + kept;
    }
    return LAC_OK;
}

lac_status lac_source_claim(lac_source *source, lac_lines *lines)
{
    *lines = (lac_lines){lines->text, 0, lac_length(source->held), source->offset};
    memcpy(lines->text, source->held.first, (size_t)lines->held);
    source->held.first = source->held.last;
    LAC_TRY(claim_unread(source, lines));
    if (lines->size)
        return LAC_OK;

    int64_t got = 0;
    LAC_TRY(read_next(source, lines->text + lines->held, source->capacity - lines->held, &got));
    int64_t size = lines->held + got;
    lines->size = lines->held = source->ended ? size : whole_lines(lines->text, size);
    memcpy(source->buffer, lines->text + lines->size, (size_t)(size - lines->size));
    source->held = (lac_text){source->buffer, source->buffer + size - lines->size};
    return lines->size || source->ended ? LAC_OK : too_long(source);
}

lac_status lac_source_fetch(const lac_source *source, lac_lines *lines)
{
    int64_t missing = lines->size - lines->held, got = 0;
    LAC_TRY(read_at(&source->input, lines->offset, lines->text + lines->held, missing, &got));
    if (got < missing)
        return lac_fail(LAC_ERROR_IO, "the file shrank while it was read");
    if (lines->size && !lac_is_line_end(lines->text[lines->size - 1]))
        lines->text[lines->size++] = '\n';
    memset(lines->text + lines->size, 0, LAC_TEXT_PADDING);
    return LAC_OK;
}

static lac_status read_memory(void *state, int64_t offset, char *to, int64_t size, int64_t *got)
{
    const lac_text *bytes = state;
    memcpy(to, bytes->first + offset, (size_t)size);
    *got = size;
    return LAC_OK;
}

lac_input lac_memory_input(const lac_text *bytes)
{
    return (lac_input){read_memory, (void *)bytes, lac_length(*bytes)};
}
