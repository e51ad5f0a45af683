/* Nested dissection, from METIS. Here idx_t is METIS's index type. */
#include "core/library.h"
#include "ops/reorder/orderings.h"

#if __has_include(<metis.h>)
#include <metis.h>

static __typeof__(METIS_NodeND) *dissect;
static const lac_symbol symbols[] = {{"METIS_NodeND", &dissect}};
static lac_library library = {"libmetis.so.5", symbols, LAC_COUNT(symbols), false};

/* METIS keeps its random numbers in global state. */
static pthread_mutex_t one_at_a_time = PTHREAD_MUTEX_INITIALIZER;

static idx_t *narrowed(lac_arena *host, const int64_t *array, int64_t count)
{
    idx_t *copy = lac_take(host, count, sizeof *copy);
    for (int64_t i = 0; copy && i < count; i++)
        copy[i] = (idx_t)array[i];
    return copy;
}

lac_status lac_order_dissection(lac_arena *host, const lac_host_graph *graph, int64_t *order)
{
    if (lac_library_load(&library))
        return lac_fail(LAC_ERROR_UNAVAILABLE, "nested dissection needs METIS: %s",
                        lac_last_error());
    int64_t ends = graph->offsets[graph->vertices];
    if (IDXTYPEWIDTH == 32 && lac_max(graph->vertices, ends) >= INT32_MAX)
        return lac_fail(LAC_ERROR_OVERFLOW, "the graph is too large for METIS's 32-bit indices");
    if (graph->vertices == 0)
        return LAC_OK;

    idx_t vertices = (idx_t)graph->vertices;
    idx_t *offsets = narrowed(host, graph->offsets, vertices + 1);
    idx_t *neighbours = narrowed(host, graph->neighbours, ends);
    idx_t *forward = lac_take(host, vertices, sizeof(idx_t));
    idx_t *backward = lac_take(host, vertices, sizeof(idx_t));
    LAC_TRY(host->status);
    pthread_mutex_lock(&one_at_a_time);
    int result = dissect(&vertices, offsets, neighbours, NULL, NULL, forward, backward);
    pthread_mutex_unlock(&one_at_a_time);
    if (result == METIS_ERROR_MEMORY)
        return lac_fail(LAC_ERROR_MEMORY, "out of memory in METIS");
    if (result != METIS_OK)
        return lac_fail(LAC_ERROR_DEVICE, "METIS failed with code %d", result);
    for (idx_t i = 0; i < vertices; i++)
        order[i] = forward[i];
    return LAC_OK;
}
#else
lac_status lac_order_dissection(lac_arena *host, const lac_host_graph *graph, int64_t *order)
{
    (void)host, (void)graph, (void)order;
    return lac_fail(LAC_ERROR_UNAVAILABLE,
                    "nested dissection needs METIS, and Lacuna was built without it");
}
#endif
