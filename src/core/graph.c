#include "core/graph.h"

#include "core/call.h"
#include "core/memory.h"
#include "core/stream.h"

#include <stdlib.h>
#include <string.h>

enum { MOST_NODES = 1 << 24 };

static void destroy(void *handle)
{
    const lac_graph *graph = handle;
    for (int i = 0; i < graph->count; i++) {
        lac_release(graph->nodes[i].job);
        lac_host_free(lac_context_of(graph), graph->nodes[i].after);
    }
    lac_host_free(lac_context_of(graph), graph->nodes);
}

static lac_status create(lac_context *context, lac_graph **graph)
{
    *graph = lac_object_create(context, sizeof **graph, destroy);
    return *graph ? LAC_OK : LAC_ERROR_MEMORY;
}

static lac_status make_room(lac_graph *graph)
{
    if (graph->count < graph->capacity)
        return LAC_OK;
    if (graph->count == MOST_NODES)
        return lac_fail(LAC_ERROR_OVERFLOW, "a graph holds at most %d nodes", MOST_NODES);
    int capacity = (int)lac_max(16, 2 * graph->capacity);
    lac_node *nodes = lac_host_alloc(lac_context_of(graph), capacity, sizeof *nodes);
    if (!nodes)
        return LAC_ERROR_MEMORY;
    if (graph->count > 0)
        memcpy(nodes, graph->nodes, (size_t)graph->count * sizeof *nodes);
    lac_host_free(lac_context_of(graph), graph->nodes);
    graph->nodes = nodes;
    graph->capacity = capacity;
    return LAC_OK;
}

lac_status lac_check_node(const lac_graph *graph, int node)
{
    if (node < 0 || node >= graph->count)
        return lac_fail(LAC_ERROR_ARGUMENT, "there is no node %d; the graph has %d, counted from 0",
                        node, graph->count);
    return LAC_OK;
}

static int compare_nodes(const void *a, const void *b)
{
    return *(const int *)a - *(const int *)b;
}

/* Sorts the nodes and drops repeats; returns how many are left. */
static int keep_distinct(int *nodes, int count)
{
    qsort(nodes, (size_t)count, sizeof *nodes, compare_nodes);
    int kept = 0;
    for (int i = 0; i < count; i++)
        if (kept == 0 || nodes[i] != nodes[kept - 1])
            nodes[kept++] = nodes[i];
    return kept;
}

lac_status lac_graph_append(lac_graph *graph, lac_job *job, const int *after, int count)
{
    if (count < 0 || (count > 0 && !after))
        return lac_fail(LAC_ERROR_ARGUMENT, "the dependencies are NULL or their count is negative");
    for (int i = 0; i < count; i++)
        LAC_TRY(lac_check_node(graph, after[i]));
    LAC_TRY(make_room(graph));
    int *copy = lac_host_alloc(lac_context_of(graph), count, sizeof *copy);
    if (!copy)
        return LAC_ERROR_MEMORY;
    for (int i = 0; i < count; i++)
        copy[i] = after[i];
    graph->nodes[graph->count++] = (lac_node){lac_retain(job), copy, keep_distinct(copy, count)};
    return LAC_OK;
}

lac_status lac_graph_chain(lac_graph *graph, lac_job *job)
{
    if (job->kind->check_replayable)
        LAC_TRY(job->kind->check_replayable(job));
    int last = graph->count - 1;
    return lac_graph_append(graph, job, &last, graph->count > 0);
}

lac_status lac_graph_copy(const lac_graph *graph, lac_graph **copy)
{
    lac_status status = create(lac_context_of(graph), copy);
    for (int i = 0; !status && i < graph->count; i++) {
        const lac_node *node = &graph->nodes[i];
        status = lac_graph_append(*copy, node->job, node->after, node->after_count);
    }
    if (status) {
        lac_release(*copy);
        *copy = NULL;
    }
    return status;
}

lac_status lac_graph_create(lac_context *context, lac_graph **graph)
{
    LAC_REQUIRE(graph);
    *graph = NULL;
    return LAC_CAPTURABLE_CALL(context, create(context, graph));
}

static lac_status begin_capture(lac_context *context)
{
    LAC_TRY(lac_check_uncaptured(context->stream, "lac_capture_begin"));
    return create(context, &context->recording);
}

lac_status lac_capture_begin(lac_context *context)
{
    return LAC_CAPTURABLE_CALL(context, begin_capture(context));
}

static lac_status end_capture(lac_context *context, lac_graph **graph)
{
    if (!context->recording)
        return lac_fail(LAC_ERROR_ARGUMENT, "no capture has begun");
    if (graph)
        *graph = context->recording;
    else
        lac_release(context->recording);
    context->recording = NULL;
    return LAC_OK;
}

lac_status lac_capture_end(lac_context *context, lac_graph **graph)
{
    if (graph)
        *graph = NULL;
    return LAC_CAPTURABLE_CALL(context, end_capture(context, graph));
}

int lac_capture_latest(const lac_context *context)
{
    return lac_graph_node_count(context ? context->recording : NULL) - 1;
}

int lac_graph_node_count(const lac_graph *graph)
{
    return graph ? graph->count : 0;
}

void lac_graph_free(lac_graph *graph)
{
    lac_release(graph);
}
