/* Products on the CPU: each thread sums rows of B into a dense accumulator. */
#include "ops/products/gustavson_kernels.h"
#include "ops/products/methods.h"

enum {
    THREAD_GRAIN = 8192,    /* multiplications that make another thread worth waking */
    FIRST_GRAIN = 65536,    /* the same where all its pages are touched for the first time */
    CHUNKS_PER_THREAD = 64, /* rows differ in cost */
    FAIR_CHUNK = 32,        /* rows, since a run of like rows ends with its chunk */
    SMALLEST_WINDOW = 1024,
    LARGEST_WINDOW = 1 << 20,
    SMALLEST_RING = 1024,
    CHEAP_RING = 1 << 15,
    LARGEST_RING = 1 << 30,
    SPARE_LOG = 1 << 22, /* words that the log may have whatever the operands' size */
};

typedef struct {
    const void *shifts;
    void *row_shifts;
    int64_t *taken;
    void *sums;
    int64_t ring;
    int threads;
    row_chunks chunks;
} gustavson;

static void share_rows(const lac_context *context, const lac_stage *stage, int64_t work)
{
    gustavson *state = stage->state;
    int64_t rows = stage->c.rows;
    state->threads = (int)lac_min(
        lac_threads_for(context, work, stage->repeated ? THREAD_GRAIN : FIRST_GRAIN), rows);
    int64_t threads = state->threads, chunk = rows;
    if (threads > 1)
        chunk = lac_max(lac_ceil_div(rows, threads * CHUNKS_PER_THREAD),
                        lac_min(rows / threads / 8, FAIR_CHUNK));
    state->chunks = (row_chunks){rows, chunk, lac_ceil_div(rows, threads * chunk), threads};
}

static factor_sizes sizes_of(const lac_stage *stage)
{
    return (factor_sizes){stage->a.entries, stage->b.entries, lac_mean_row(&stage->b) < 4};
}

/* Packing pays where rows are used several times, and are not mostly copies of their neighbours. */
static bool repays_packing(const lac_stage *stage)
{
    return lac_mean_row(&stage->b) >= 8 && stage->a.entries >= 3 * stage->b.rows;
}

static lac_status prepare_pattern(lac_arena *scratch, const lac_stage *stage,
                                  gustavson_pattern_args *args)
{
    const gustavson *state = stage->state;
    const lac_csr *a = &stage->a, *b = &stage->b;
    size_t size = lac_index_size(a->index);
    int64_t threads = state->threads, window = SMALLEST_WINDOW;
    while (32 * window < b->cols && window < lac_min(LARGEST_WINDOW, a->entries + b->entries))
        window *= 2;
    int64_t log_length = lac_max(3 * a->entries / 2, lac_min(6 * a->entries, SPARE_LOG)) / threads;
    *args = (gustavson_pattern_args){
        .m = lac_stage_patterns(stage),
        .shifts = state->shifts,
        .row_shifts = state->row_shifts,
        .taken = state->taken,
        .bitmaps = lac_take_zeros(scratch, threads * bitmap_words(window), sizeof(uint32_t)),
        .lists = lac_take(scratch, threads * (window + WORD_PADDING), sizeof(int32_t)),
        .log = lac_take(scratch, threads * log_length, 2 * size),
        .logged =
            lac_take(scratch, lac_ceil_div(a->rows, state->chunks.chunk), sizeof(logged_rows)),
        .count = threads,
        .chunks = state->chunks,
        .cols = b->cols,
        .sizes = sizes_of(stage),
        .window = window,
        .log_length = log_length,
    };
    return repays_packing(stage) ? lac_pack_rows(scratch, b, &args->packed) : scratch->status;
}

static lac_status reset_counters(lac_stream *stream, const gustavson *state)
{
    return lac_fill(stream, state->taken, 0, state->threads * COUNTER_STRIDE, sizeof *state->taken);
}

static lac_status run_pattern(lac_stream *stream, const lac_stage *stage,
                              gustavson_pattern_args *args)
{
    args->m = lac_stage_patterns(stage);
    LAC_TRY(reset_counters(stream, stage->state));
    return LAC_LAUNCH_WITH(stream, gustavson_pattern, CSR_VARIANT(&stage->c), args);
}

/* The rings are wide enough for nearly all rows, but together no larger than the values of C. */
static lac_status take_rings(lac_arena *memory, const lac_stage *stage)
{
    gustavson *state = stage->state;
    const lac_csr *c = &stage->c;
    int64_t wanted = lac_min(c->cols, CHEAP_RING);
    if (c->cols > CHEAP_RING && c->entries > CHEAP_RING) {
        int64_t *span = state->taken;
        LAC_TRY(LAC_LAUNCH(memory->stream, usual_span, CSR_VARIANT(c), CSR_PATTERN(c), span, 1,
                           c->rows));
        LAC_TRY(lac_read_index(memory->stream, LAC_I64, span, 0, &wanted));
        wanted = lac_min(lac_max(wanted, CHEAP_RING), LARGEST_RING);
    }
    state->ring = SMALLEST_RING;
    while (state->ring < wanted && 2 * state->ring * state->threads <= c->entries)
        state->ring *= 2;
    state->sums = lac_take_zeros(memory, (state->ring + RING_PADDING) * state->threads,
                                 lac_value_size(c->type));
    return memory->status;
}

static lac_status symbolic(lac_arena *memory, lac_arena *scratch, lac_stage *stage)
{
    gustavson *state = stage->state;
    lac_stream *stream = memory->stream;
    const lac_csr *c = &stage->c;
    int64_t work = (int64_t)((double)stage->a.entries * (1 + lac_mean_row(&stage->b)));
    share_rows(lac_context_of(stream), stage, work);
    state->taken =
        lac_take(memory, lac_context_of(stream)->threads * COUNTER_STRIDE, sizeof *state->taken);
    state->row_shifts = lac_take(memory, c->rows, lac_index_size(c->index));
    LAC_TRY(lac_find_shifts(memory, &stage->b, &state->shifts));
    gustavson_pattern_args args;
    LAC_TRY(prepare_pattern(scratch, stage, &args));
    LAC_TRY(run_pattern(stream, stage, &args));
    LAC_TRY(lac_stage_scan(memory, stage));
    LAC_TRY(run_pattern(stream, stage, &args));
    lac_arena_free(scratch);
    share_rows(lac_context_of(stream), stage, lac_max(work, c->entries));
    return take_rings(memory, stage);
}

static lac_status numeric(lac_stream *stream, const lac_stage *stage, lac_scalar alpha,
                          lac_scalar beta)
{
    (void)beta;
    const gustavson *state = stage->state;
    LAC_TRY(reset_counters(stream, state));
    return LAC_LAUNCH(stream, gustavson_values, CSR_VARIANT(&stage->c),
                      lac_stage_arrays(stage, alpha), state->shifts, state->row_shifts,
                      state->taken, state->sums, state->threads, state->chunks, state->ring,
                      sizes_of(stage), lac_scalar_number(alpha, stage->c.type));
}

static lac_status analyse(lac_stream *stream, lac_plan *plan)
{
    static const lac_algorithm algorithm = {sizeof(gustavson), symbolic, numeric};
    return lac_stages_analyse(stream, plan, &algorithm);
}

const lac_method lac_spgemm_gustavson =
    LAC_STAGED_METHOD(lac_spgemm_operation, "gustavson", LAC_ON_CPU, analyse, false);
const lac_method lac_ptap_gustavson =
    LAC_STAGED_METHOD(lac_ptap_operation, "gustavson", LAC_ON_CPU, analyse, false);
