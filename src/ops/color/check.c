/* Whether a colouring is valid, found on the host without the graph that the methods build. */
#include "core/call.h"
#include "ops/color/color.h"
#include "ops/color/greedy_kernels.h"

static lac_status find_clash(lac_arena *host, lac_stream *stream, const lac_view views[2],
                             int distance, const int32_t *colors, int64_t clash[2])
{
    lac_csr a = views[0].csr, transpose = views[1].csr;
    LAC_TRY(lac_graph_to_host(stream, host, &a));
    LAC_TRY(lac_graph_to_host(stream, host, &transpose));
    int64_t *holders = lac_take(host, a.rows, sizeof *holders);
    LAC_TRY(host->status);
    LAC_TRY(lac_fill(host->stream, holders, 0xff, a.rows, sizeof *holders));
    return LAC_LAUNCH(host->stream, find_clash, lac_variant(LAC_VALUE_AUTO, a.index),
                      CSR_ARRAYS(&a), CSR_ARRAYS(&transpose), colors, holders, clash, 1, a.rows,
                      distance);
}

static lac_status check_range(const int32_t *host_colors, int64_t rows)
{
    for (int64_t row = 0; row < rows; row++) {
        LAC_REQUIRE(host_colors);
        if (host_colors[row] < 0 || host_colors[row] >= rows)
            return lac_fail(LAC_ERROR_MISMATCH,
                            "row %" PRId64 " has colour %" PRId32 ", outside 0 to %" PRId64,
                            row + 1, host_colors[row], rows - 1);
    }
    return LAC_OK;
}

static lac_status validate(const lac_matrix *a, int distance, const int32_t *colors,
                           lac_verdict *verdict)
{
    *verdict = (lac_verdict){0};
    LAC_TRY(lac_check_graph(a, "colouring"));
    LAC_TRY(lac_check_distance(distance));
    LAC_TRY(check_range(colors, a->desc.rows));
    lac_context *host = NULL;
    LAC_TRY(lac_host_context(lac_context_of(a), &host));

    lac_stream *stream = lac_stream_of(a);
    lac_arena memory = {.stream = host->stream};
    lac_view views[2] = {0};
    int64_t clash[2] = {-1, -1};
    lac_status status = lac_view_open(stream, a, LAC_PLAIN, &views[0]);
    if (!status)
        status = lac_view_open(stream, a, LAC_TRANSPOSE, &views[1]);
    if (!status)
        status = find_clash(&memory, stream, views, distance, colors, clash);
    lac_view_close(stream, &views[0]);
    lac_view_close(stream, &views[1]);
    lac_arena_free(&memory);
    lac_release(host);
    if (status || clash[0] < 0)
        return status;
    *verdict = (lac_verdict){.row = clash[0], .col = clash[1], .error = 1};
    return lac_fail(LAC_ERROR_MISMATCH,
                    "rows %" PRId64 " and %" PRId64 " are within distance %d, and share colour %d",
                    clash[0] + 1, clash[1] + 1, distance, (int)colors[clash[0]]);
}

lac_status lac_validate_coloring(const lac_matrix *a, int distance, const int32_t *host_colors,
                                 lac_verdict *verdict)
{
    return LAC_CALL(a, validate(a, distance, host_colors, verdict ? verdict : &(lac_verdict){0}));
}

static lac_status check_at(const lac_matrix *a, lac_color_options options, int32_t *colors,
                           lac_verdict *verdict)
{
    lac_coloring *coloring = NULL;
    LAC_TRY(lac_color(a, &options, &coloring));
    lac_status status = lac_coloring_get(coloring, colors);
    lac_release(coloring);
    return status ? status : validate(a, options.distance, colors, verdict);
}

/* Whether every method can colour at distance 2 in a moment. */
static lac_status has_small_square(const lac_matrix *a, bool *small)
{
    lac_view view;
    lac_arena memory = {.stream = lac_stream_of(a)};
    LAC_TRY(lac_view_open(memory.stream, a, LAC_PLAIN, &view));
    lac_csr graph = view.csr;
    double paths = 0;
    lac_status status = lac_symmetrise(&memory, false, &graph);
    if (!status)
        status = lac_count_paths(&memory, &graph, &paths);
    *small = paths <= 2e7;
    lac_arena_free(&memory);
    lac_view_close(memory.stream, &view);
    return status;
}

lac_status lac_color_check(const lac_matrix *a, const char *method, lac_verdict *verdict)
{
    if (lac_check_graph(a, "colouring"))
        return LAC_ERROR_UNAVAILABLE;
    bool small = false;
    LAC_TRY(has_small_square(a, &small));
    int32_t *colors = lac_host_alloc(lac_context_of(a), a->desc.rows, sizeof *colors);
    lac_status status = colors ? LAC_OK : LAC_ERROR_MEMORY;
    for (int distance = 1; distance <= 1 + small && !status; distance++)
        status = check_at(a, (lac_color_options){distance, method}, colors, verdict);
    lac_host_free(lac_context_of(a), colors);
    return status;
}
