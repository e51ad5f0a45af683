/* Approximate minimum degree, from SuiteSparse. */
#include "core/library.h"
#include "ops/reorder/orderings.h"

#if __has_include(<suitesparse/amd.h>)
#include <suitesparse/amd.h>

static __typeof__(amd_l_order) *order_graph;
static const lac_symbol symbols[] = {{"amd_l_order", &order_graph}};

#define QUOTE(text) #text
#define FILE_OF(major) "libamd.so." QUOTE(major)
static lac_library library = {FILE_OF(AMD_MAIN_VERSION), symbols, LAC_COUNT(symbols), false};

lac_status lac_order_amd(lac_arena *host, const lac_host_graph *graph, int64_t *order)
{
    (void)host;
    if (lac_library_load(&library))
        return lac_fail(LAC_ERROR_UNAVAILABLE, "the AMD ordering needs SuiteSparse: %s",
                        lac_last_error());
    int64_t result =
        order_graph(graph->vertices, graph->offsets, graph->neighbours, order, NULL, NULL);
    if (result == AMD_OUT_OF_MEMORY)
        return lac_fail(LAC_ERROR_MEMORY, "out of memory in the AMD ordering");
    return result == AMD_OK ? LAC_OK : lac_fail(LAC_ERROR_DEVICE, "AMD refused the graph");
}
#else
lac_status lac_order_amd(lac_arena *host, const lac_host_graph *graph, int64_t *order)
{
    (void)host, (void)graph, (void)order;
    return lac_fail(LAC_ERROR_UNAVAILABLE,
                    "the AMD ordering needs SuiteSparse, and Lacuna was built without it");
}
#endif
