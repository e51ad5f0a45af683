/* The public call for orderings. */
#include "core/call.h"
#include "ops/color/color.h"
#include "ops/reorder/orderings.h"

typedef lac_status host_ordering(lac_arena *host, const lac_host_graph *graph, int64_t *order);

static lac_status host_graph_of(lac_arena *device, lac_arena *host, lac_csr csr,
                                lac_host_graph *graph)
{
    LAC_TRY(lac_symmetrise(device, true, &csr));
    LAC_TRY(lac_graph_to_host(device->stream, host, &csr));
    graph->vertices = csr.rows;
    graph->offsets = lac_take(host, csr.rows + 1, sizeof(int64_t));
    graph->neighbours = lac_take(host, csr.entries, sizeof(int64_t));
    LAC_TRY(host->status);
    graph->offsets[0] = 0;
    for (int64_t row = 0, k = 0, kept = 0; row < csr.rows; row++) {
        for (; k < lac_get_index(csr.offsets, csr.index, row + 1); k++)
            if (lac_get_index(csr.columns, csr.index, k) != row)
                graph->neighbours[kept++] = lac_get_index(csr.columns, csr.index, k);
        graph->offsets[row + 1] = kept;
    }
    return LAC_OK;
}

static lac_status order_on_host(const lac_matrix *a, host_ordering *algorithm,
                                lac_permutation **permutation)
{
    lac_context *context = lac_context_of(a), *cpu = NULL;
    LAC_TRY(lac_host_context(context, &cpu));
    lac_arena device = {.stream = context->stream}, host = {.stream = cpu->stream};
    int64_t *order = lac_take(&host, a->desc.rows, sizeof *order);
    lac_view view = {0};
    lac_host_graph graph = {0};
    lac_status status = order ? lac_view_open(context->stream, a, LAC_PLAIN, &view) : host.status;
    if (!status)
        status = host_graph_of(&device, &host, view.csr, &graph);
    if (!status)
        status = algorithm(&host, &graph, order);
    if (!status)
        status = lac_permutation_create(context, graph.vertices, order, permutation);
    lac_view_close(context->stream, &view);
    lac_arena_free(&device);
    lac_arena_free(&host);
    lac_release(cpu);
    return status;
}

static lac_status order_by_color(const lac_matrix *a, lac_permutation **permutation)
{
    lac_coloring *coloring = NULL;
    LAC_TRY(lac_color(a, NULL, &coloring));
    lac_status status = lac_coloring_permutation(coloring, NULL, permutation);
    lac_release(coloring);
    return status;
}

static lac_status reorder(const lac_matrix *a, lac_ordering ordering, lac_permutation **permutation)
{
    LAC_TRY(lac_check_graph(a, "reordering"));
    switch (ordering) {
    case LAC_ORDERING_RCM:
        return order_on_host(a, lac_order_rcm, permutation);
    case LAC_ORDERING_COLOR:
        return order_by_color(a, permutation);
    case LAC_ORDERING_AMD:
        return order_on_host(a, lac_order_amd, permutation);
    case LAC_ORDERING_DISSECTION:
        return order_on_host(a, lac_order_dissection, permutation);
    }
    return lac_fail(LAC_ERROR_ARGUMENT, "%d is no lac_ordering", (int)ordering);
}

lac_status lac_reorder(const lac_matrix *a, lac_ordering ordering, lac_permutation **permutation)
{
    LAC_REQUIRE(permutation);
    *permutation = NULL;
    return LAC_CALL(a, reorder(a, ordering, permutation));
}
