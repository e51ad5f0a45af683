#include "formats/blocks.h"

#include "core/scan.h"
#include "formats/blocks_kernels.h"
#include "formats/layout.h"

enum { SAMPLED_WINDOWS = 4, ALWAYS_TRIED = 7, LARGEST_DETECTED = 32 };

static lac_status sampled_bytes(lac_stream *stream, const lac_csr *csr, int64_t size,
                                int64_t *bytes)
{
    int64_t windows = lac_ceil_div(csr->rows, SAMPLE_WINDOW), blocks = 0;
    LAC_TRY(lac_fill(stream, stream->partials, 0, 1, sizeof(int64_t)));
    LAC_TRY(LAC_LAUNCH(stream, blocks_sample, lac_variant(LAC_VALUE_AUTO, csr->index), csr->offsets,
                       csr->columns, stream->partials,
                       .count = lac_min(windows, SAMPLED_WINDOWS) * SAMPLE_WINDOW,
                       .rows = csr->rows, .size = size,
                       .window_step = lac_max(windows / SAMPLED_WINDOWS, 1) * SAMPLE_WINDOW));
    LAC_TRY(lac_read_index(stream, csr->index, stream->partials, 0, &blocks));
    *bytes = blocks * (size * size * (int64_t)lac_value_size(csr->type) +
                       (int64_t)lac_index_size(csr->index));
    return LAC_OK;
}

/* A dense block is made of smaller dense ones, so a size is tried only if its largest divisor pays.
 */
lac_status lac_detect_block_size(lac_stream *stream, const lac_csr *csr, int64_t *size)
{
    int64_t bytes[LARGEST_DETECTED + 1];
    *size = 1;
    LAC_TRY(sampled_bytes(stream, csr, 1, &bytes[1]));
    for (int64_t b = 2; b <= LARGEST_DETECTED; b++) {
        int64_t divisor = b / 2;
        while (b % divisor)
            divisor--;
        bytes[b] = INT64_MAX;
        if (divisor == 1 ? b <= ALWAYS_TRIED : bytes[divisor] < bytes[1])
            LAC_TRY(sampled_bytes(stream, csr, b, &bytes[b]));
        *size = bytes[b] < bytes[*size] ? b : *size;
    }
    return LAC_OK;
}

static lac_status find(lac_stream *stream, const lac_csr *csr, int64_t size, void *counts,
                       void *columns)
{
    int64_t run = lac_run_length(stream, csr->entries);
    return LAC_LAUNCH(stream, blocks_find, lac_variant(LAC_VALUE_AUTO, csr->index), csr->offsets,
                      csr->columns, counts, columns, lac_ceil_div(csr->entries, run), csr->rows,
                      csr->entries, run, .size = size);
}

lac_status lac_count_blocks(lac_arena *memory, const lac_csr *csr, int64_t size, lac_csr *blocks)
{
    *blocks = (lac_csr){lac_ceil_div(csr->rows, size), lac_ceil_div(csr->cols, size),
                        .index = csr->index};
    blocks->offsets = lac_take_zeros(memory, blocks->rows + 1, lac_index_size(csr->index));
    LAC_TRY(memory->status);
    LAC_TRY(find(memory->stream, csr, size, blocks->offsets, NULL));
    return lac_scan(memory->stream, csr->index, blocks->offsets, blocks->rows, &blocks->entries);
}

lac_status lac_list_blocks(lac_arena *memory, const lac_csr *csr, int64_t size, lac_csr *blocks)
{
    size_t index_size = lac_index_size(csr->index);
    void *cursors = lac_take(memory, blocks->rows, index_size);
    blocks->columns = lac_take(memory, blocks->entries, index_size);
    LAC_TRY(memory->status);
    LAC_TRY(lac_copy(memory->stream, cursors, blocks->offsets, blocks->rows, index_size));
    LAC_TRY(find(memory->stream, csr, size, cursors, blocks->columns));
    return lac_csr_sort_rows(memory->stream, blocks);
}
