/* Graphs from the inside: jobs in an order that respects their dependencies. */
#ifndef LAC_CORE_GRAPH_H
#define LAC_CORE_GRAPH_H

#include "core/job.h"
#include "lacuna/graph.h"

typedef struct {
    lac_job *job;
    int *after; /* earlier nodes, each once */
    int after_count;
} lac_node;

struct lac_graph {
    lac_object object;
    lac_node *nodes;
    int count, capacity;
};

/* Both retain the job. Chaining puts it after the last node. */
lac_status lac_graph_append(lac_graph *graph, lac_job *job, const int *after, int count);
lac_status lac_graph_chain(lac_graph *graph, lac_job *job);

lac_status lac_graph_copy(const lac_graph *graph, lac_graph **copy);
lac_status lac_check_node(const lac_graph *graph, int node);

#endif
