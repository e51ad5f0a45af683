/* The parallel methods, for any device. rounds_kernels.c describes them. */
#include "core/scan.h"
#include "ops/color/color.h"
#include "ops/color/rounds_kernels.h"

enum {
    ENTRIES_PER_LANE = 8,
    MOST_ENTRIES_PER_LANE = 32,
    THREADS_PER_UNIT = 1024, /* that keep a multiprocessor busy */
    MOST_STRAGGLERS = 4096,
    SMALL_GRAPH = 4000000, /* entries up to which a round costs a GPU little more than its launch */
    SMALL_BATCH = 12,      /* rounds before the host asks what is left of such a graph */
    LARGE_BATCH = 4,
};

/* Threads for a row: by its length, and more where the rows alone cannot fill the device. */
static int choose_shift(const lac_context *context, const lac_csr *graph)
{
    int64_t length = graph->entries / graph->rows;
    int shift = 0;
    while (shift < 5 && (length > (ENTRIES_PER_LANE << shift) ||
                         (length > (2 << shift) &&
                          graph->rows << shift < (int64_t)context->units * THREADS_PER_UNIT)))
        shift++;
    return shift;
}

static lac_status run_round(lac_stream *stream, int variant, rounds_args *args)
{
    uint32_t *spare = args->before;
    args->before = args->after;
    args->after = spare;
    args->round++;
    if (lac_on_cpu(stream) || (args->shift == 0 && args->singled_count == 0))
        return LAC_LAUNCH_WITH(stream, rounds_rows, variant, args);
    rounds_args groups = *args;
    groups.count = args->singled_count;
    if (args->singled != args->stragglers)
        groups.count += lac_ceil_div(args->rows << args->shift, GROUP_SIZE);
    return LAC_LAUNCH_WITH(stream, rounds_lanes, variant, &groups);
}

static lac_status run_rounds(lac_stream *stream, const lac_csr *graph, rounds_args *args)
{
    int variant = lac_variant(LAC_VALUE_AUTO, graph->index);
    int batch = !lac_on_cpu(stream) && graph->entries <= SMALL_GRAPH ? SMALL_BATCH : LARGE_BATCH;
    for (int64_t left = 1; left > 0;) {
        for (int i = 0; i < batch; i++)
            LAC_TRY(run_round(stream, variant, args));
        LAC_TRY(lac_fill(stream, args->counter, 0, 1, lac_index_size(graph->index)));
        LAC_TRY(LAC_LAUNCH_WITH(stream, rounds_census, variant, args));
        LAC_TRY(lac_read_index(stream, graph->index, args->counter, 0, &left));
        if (left <= args->room) {
            args->singled = args->stragglers;
            args->singled_count = left;
        }
    }
    return LAC_OK;
}

static lac_status color_in_rounds(lac_color_job *job, bool speculate, bool seeded)
{
    lac_arena *scratch = &job->scratch;
    lac_stream *stream = scratch->stream;
    const lac_csr *graph = &job->graph;
    int variant = lac_variant(LAC_VALUE_AUTO, graph->index);
    size_t size = lac_index_size(graph->index);
    bool on_cpu = lac_on_cpu(stream);
    int shift = choose_shift(lac_context_of(stream), graph);
    int64_t longest = on_cpu ? INT64_MAX : MOST_ENTRIES_PER_LANE << shift;
    int64_t room = on_cpu ? 0 : lac_min(MOST_STRAGGLERS, graph->rows / 8);
    int64_t palette = lac_min(graph->rows + 1, MOST_COLORS);
    rounds_args args = {
        .graph = CSR_ARRAYS(graph),
        .before = lac_take(scratch, graph->rows, sizeof(uint32_t)),
        .after = lac_take(scratch, graph->rows, sizeof(uint32_t)),
        .colors = job->colors,
        .used = lac_take_zeros(scratch, palette + 1, sizeof(int32_t)),
        .singled = lac_take(scratch, graph->entries / longest, size),
        .stragglers = lac_take(scratch, room, size),
        .counter = lac_take_zeros(scratch, 1, size),
        .count = graph->rows,
        .rows = graph->rows,
        .longest = longest,
        .room = room,
        .shift = shift,
        .speculate = speculate,
        .seeded = seeded,
    };
    LAC_TRY(scratch->status);
    LAC_TRY(LAC_LAUNCH_WITH(stream, rounds_start, variant, &args));
    LAC_TRY(lac_read_index(stream, graph->index, args.counter, 0, &args.singled_count));
    LAC_TRY(run_rounds(stream, graph, &args));
    LAC_TRY(lac_scan(stream, LAC_I32, args.used, palette, &job->count));
    return LAC_LAUNCH_WITH(stream, rounds_finish, variant, &args);
}

/* Around a row of very many entries the square of a graph is dense, and the greedy method, which
 * never forms it, is faster than any device. */
static lac_status check_square_pays(lac_color_job *job)
{
    double paths = 0;
    LAC_TRY(lac_count_paths(&job->scratch, &job->graph, &paths));
    if (paths > 0x1p29 && paths > 128 * (double)job->graph.entries)
        return lac_decline("the square of the graph is too dense");
    return LAC_OK;
}

lac_status lac_color_conflict_graph(lac_color_job *job, bool sorted)
{
    LAC_TRY(lac_symmetrise(&job->scratch, sorted || job->distance == 2, &job->graph));
    if (job->distance == 1)
        return LAC_OK;
    if (job->automatic)
        LAC_TRY(check_square_pays(job));
    lac_status status = lac_square_graph(&job->scratch, &job->graph);
    bool too_large = status == LAC_ERROR_OVERFLOW || status == LAC_ERROR_MEMORY;
    return too_large && job->automatic ? LAC_ERROR_UNAVAILABLE : status;
}

lac_status lac_color_repair(lac_color_job *job)
{
    return color_in_rounds(job, true, true);
}

static lac_status color_speculatively(lac_color_job *job)
{
    LAC_TRY(lac_color_conflict_graph(job, false));
    return color_in_rounds(job, true, false);
}

static lac_status color_by_rank(lac_color_job *job)
{
    LAC_TRY(lac_color_conflict_graph(job, false));
    return color_in_rounds(job, false, false);
}

static lac_status analyse_speculative(lac_stream *stream, lac_plan *plan)
{
    return lac_color_analyse(stream, plan, color_speculatively);
}

static lac_status analyse_jones_plassmann(lac_stream *stream, lac_plan *plan)
{
    return lac_color_analyse(stream, plan, color_by_rank);
}

const lac_method lac_color_speculative = {
    LAC_COLOR_METHOD,
    .name = "speculative",
    .devices = LAC_ON_ANY,
    .analyse = analyse_speculative,
};

const lac_method lac_color_jones_plassmann = {
    LAC_COLOR_METHOD,   .name = "jones-plassmann",          .devices = LAC_ON_ANY,
    .named_only = true, .analyse = analyse_jones_plassmann,
};
