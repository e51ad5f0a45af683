/* Reverse Cuthill-McKee: a breadth-first search of each component from a vertex on its rim, which
 * visits the neighbours of a vertex by rising degree; then the whole order backwards. */
#include "ops/reorder/orderings.h"

#include <stdlib.h>

enum { MOST_SEARCHES = 8 }; /* for the rim; two or three nearly always find it */

typedef struct {
    int64_t vertices, depth;
    int64_t last_level; /* where it starts in the queue */
} search_result;

static int64_t degree(const lac_host_graph *graph, int64_t vertex)
{
    return graph->offsets[vertex + 1] - graph->offsets[vertex];
}

static int by_degree(const void *first, const void *second, void *graph)
{
    int64_t a = *(const int64_t *)first, b = *(const int64_t *)second;
    int64_t difference =
        degree(graph, a) != degree(graph, b) ? degree(graph, a) - degree(graph, b) : a - b;
    return (difference > 0) - (difference < 0);
}

/* Lists the component of `root` level by level, and marks it as seen. */
static search_result search(const lac_host_graph *graph, int64_t root, bool sorted, bool *seen,
                            int64_t *queue)
{
    search_result found = {.vertices = 1};
    queue[0] = root;
    seen[root] = true;
    for (int64_t head = 0, level_end = 0; head < found.vertices; head++) {
        if (head == level_end) {
            found.depth++;
            found.last_level = head;
            level_end = found.vertices;
        }
        int64_t vertex = queue[head], first = found.vertices;
        for (int64_t k = graph->offsets[vertex]; k < graph->offsets[vertex + 1]; k++) {
            if (!seen[graph->neighbours[k]]) {
                seen[graph->neighbours[k]] = true;
                queue[found.vertices++] = graph->neighbours[k];
            }
        }
        if (sorted)
            qsort_r(queue + first, (size_t)(found.vertices - first), sizeof *queue, by_degree,
                    (void *)graph);
    }
    return found;
}

/* George and Liu's pseudo-peripheral vertex: moves to the farthest one while that adds depth. */
static int64_t find_rim(const lac_host_graph *graph, int64_t root, bool *seen, int64_t *queue)
{
    for (int64_t turn = 0, depth = 0; turn < MOST_SEARCHES; turn++) {
        search_result found = search(graph, root, false, seen, queue);
        for (int64_t i = 0; i < found.vertices; i++)
            seen[queue[i]] = false;
        if (found.depth <= depth)
            break;
        depth = found.depth;
        root = queue[found.last_level];
        for (int64_t i = found.last_level; i < found.vertices; i++)
            root = degree(graph, queue[i]) < degree(graph, root) ? queue[i] : root;
    }
    return root;
}

lac_status lac_order_rcm(lac_arena *host, const lac_host_graph *graph, int64_t *order)
{
    int64_t n = graph->vertices;
    bool *seen = lac_take_zeros(host, n, sizeof *seen);
    int64_t *queue = lac_take(host, n, sizeof *queue);
    LAC_TRY(host->status);
    for (int64_t vertex = 0, placed = 0; vertex < n; vertex++) {
        if (seen[vertex])
            continue;
        int64_t root = find_rim(graph, vertex, seen, queue);
        search_result found = search(graph, root, true, seen, queue);
        for (int64_t i = 0; i < found.vertices; i++)
            order[n - ++placed] = queue[i];
    }
    return LAC_OK;
}
