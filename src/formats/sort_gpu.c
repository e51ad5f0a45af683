#include "formats/sort_gpu.h"

#include "core/memory.h"
#include "core/scan.h"
#include "formats/layout.h"
#include "formats/sort_gpu_kernels.h"

/* Counting pays once the entries are many times the threads that run together. */
enum { LEAST_SAMPLED = 1 << 20, COUNTED_PER_UNIT = 1 << 16 };

typedef struct {
    lac_arena scratch;
    sort_args args;
    lac_csr result;
    int64_t longest; /* row of the result, if it needs merging */
} gpu_sort;

#define STEP(job, name, items)                    \
    ((job)->args.count = (items),                 \
     LAC_LAUNCH_WITH((job)->scratch.stream, name, \
                     lac_variant((job)->result.type, (job)->result.index), &(job)->args))

static void *take_indices(gpu_sort *job, int64_t count)
{
    return lac_take(&job->scratch, count, lac_index_size(job->result.index));
}

static void *take_records(gpu_sort *job)
{
    size_t size = 2 * lac_index_size(job->result.index) + lac_value_size(job->result.type);
    return lac_take(&job->scratch, job->result.entries,
                    (size + RECORD_ALIGNMENT - 1) / RECORD_ALIGNMENT * RECORD_ALIGNMENT);
}

static lac_status take_entries(gpu_sort *job)
{
    lac_csr *to = &job->result;
    job->args.to_columns = to->columns = take_indices(job, to->entries);
    job->args.to_values = to->values =
        lac_take(&job->scratch, to->entries, lac_value_size(to->type));
    return job->scratch.status;
}

/* Lets the kernels find the row of an entry of `csr`, and clears the facts. */
static lac_status index_rows(gpu_sort *job, const lac_csr *csr)
{
    int64_t tiles = csr->entries ? lac_ceil_div(csr->entries, SORT_TILE) + 1 : 0;
    job->args.offsets = csr->offsets;
    job->args.segments = csr->rows;
    job->args.entries = csr->entries;
    job->args.tile_rows = take_indices(job, tiles);
    LAC_TRY(job->scratch.status);
    return STEP(job, sort_tiles, tiles);
}

static lac_status measure(gpu_sort *job)
{
    lac_stream *stream = job->scratch.stream;
    int64_t facts[SORT_FACTS];
    LAC_TRY(lac_fill(stream, job->args.facts, 0, 1, sizeof facts));
    LAC_TRY(STEP(job, sort_measure, job->result.rows));
    LAC_TRY(lac_read_indices(stream, job->result.index, job->args.facts, SORT_FACTS, facts));
    job->result.entries = facts[SORT_ENTRIES];
    job->longest = facts[SORT_LONGEST];
    return LAC_OK;
}

/* From records that are in their rows to the result's columns and values. */
static lac_status sort_records(gpu_sort *job)
{
    sort_args *a = &job->args;
    a->next_records = job->longest ? take_records(job) : NULL;
    LAC_TRY(index_rows(job, &job->result));
    LAC_TRY(STEP(job, sort_rank, a->entries));
    for (a->width = SORT_FIRST_RUN; a->width < job->longest; a->width *= SORT_WAYS) {
        char *sorted = a->next_records;
        a->next_records = a->records;
        a->records = sorted;
        LAC_TRY(STEP(job, sort_merge, a->entries));
    }
    return LAC_OK;
}

static lac_status order(gpu_sort *job, int64_t count)
{
    lac_stream *stream = job->scratch.stream;
    lac_csr *to = &job->result;
    sort_args *a = &job->args;
    a->to_offsets = to->offsets =
        lac_take_zeros(&job->scratch, to->rows + 1, lac_index_size(to->index));
    a->arrivals = take_indices(job, count);
    LAC_TRY(job->scratch.status);
    a->entries = count;
    LAC_TRY(STEP(job, sort_count, lac_ceil_div(count, GROUP_SIZE * SORT_COUNTED) * GROUP_SIZE));
    LAC_TRY(lac_scan(stream, to->index, to->offsets, to->rows, NULL));
    LAC_TRY(measure(job));
    a->records = take_records(job);
    LAC_TRY(to->columns ? job->scratch.status : take_entries(job));
    LAC_TRY(STEP(job, sort_deal, count));
    return sort_records(job);
}

static lac_status finish(gpu_sort *job, lac_status status, lac_csr *csr)
{
    if (!status) {
        *csr = job->result;
        lac_arena_keep(&job->scratch, csr->offsets);
        lac_arena_keep(&job->scratch, csr->columns);
        lac_arena_keep(&job->scratch, csr->values);
    }
    lac_arena_free(&job->scratch);
    return status;
}

lac_status lac_gpu_order(lac_stream *stream, const lac_triplets *t, lac_csr *csr)
{
    gpu_sort job = {.scratch = {.stream = stream},
                    .args = {t->row_indices, t->columns, t->values, .facts = stream->partials},
                    .result = {t->rows, t->cols, .type = t->type, .index = t->index}};
    return finish(&job, order(&job, t->count), csr);
}

static lac_status transpose_symmetric_pattern(gpu_sort *job, const lac_csr *csr, bool *done)
{
    lac_stream *stream = job->scratch.stream;
    int64_t unsymmetric = 0;
    bool counted = csr->entries / COUNTED_PER_UNIT >= lac_context_of(stream)->units;
    job->args.step = csr->entries / SORT_SAMPLES;
    LAC_TRY(STEP(job, sort_mirror, counted || csr->entries >= LEAST_SAMPLED ? SORT_SAMPLES : 0));
    if (counted) { /* at this size, waiting costs less than a launch that does nothing */
        LAC_TRY(
            lac_read_index(stream, csr->index, job->args.facts, SORT_UNSYMMETRIC, &unsymmetric));
        if (unsymmetric)
            return LAC_OK;
        job->args.arrivals = lac_take_zeros(&job->scratch, csr->rows, lac_index_size(csr->index));
        LAC_TRY(job->scratch.status);
    }
    job->args.step = 1;
    LAC_TRY(STEP(job, sort_mirror, csr->entries));
    LAC_TRY(lac_read_index(stream, csr->index, job->args.facts, SORT_UNSYMMETRIC, &unsymmetric));
    if (unsymmetric)
        return LAC_OK;
    *done = true;
    job->result.offsets = take_indices(job, csr->rows + 1);
    LAC_TRY(job->scratch.status);
    return lac_copy(stream, job->result.offsets, csr->offsets, csr->rows + 1,
                    lac_index_size(csr->index));
}

static lac_status transpose_into(gpu_sort *job, const lac_csr *csr)
{
    bool done = false;
    LAC_TRY(index_rows(job, csr));
    LAC_TRY(take_entries(job));
    if (csr->rows == csr->cols && csr->entries > 0)
        LAC_TRY(transpose_symmetric_pattern(job, csr, &done));
    return done ? LAC_OK : order(job, csr->entries);
}

lac_status lac_gpu_transpose(lac_stream *stream, const lac_csr *csr, lac_csr *transpose)
{
    gpu_sort job = {.scratch = {.stream = stream},
                    .args = {csr->columns, .values = csr->values, .facts = stream->partials},
                    .result = {csr->cols, csr->rows, csr->entries, csr->type, .index = csr->index}};
    return finish(&job, transpose_into(&job, csr), transpose);
}

static lac_status sort_rows(gpu_sort *job)
{
    LAC_TRY(measure(job));
    job->args.records = take_records(job);
    LAC_TRY(job->scratch.status);
    LAC_TRY(STEP(job, sort_load, job->result.entries));
    return sort_records(job);
}

lac_status lac_gpu_sort_rows(lac_stream *stream, const lac_csr *csr)
{
    gpu_sort job = {.scratch = {.stream = stream},
                    .args = {.columns = csr->columns,
                             .values = csr->values,
                             .facts = stream->partials,
                             .to_offsets = csr->offsets,
                             .to_columns = csr->columns,
                             .to_values = csr->values},
                    .result = *csr};
    lac_status status = sort_rows(&job);
    lac_arena_free(&job.scratch);
    return status;
}
