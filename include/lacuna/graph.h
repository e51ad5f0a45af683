/* A graph is work that is described once and launched many times, as one CUDA graph on CUDA.
 *
 * It keeps its operands alive, and each launch sees their current values, matrices included. */
#ifndef LACUNA_GRAPH_H
#define LACUNA_GRAPH_H

#include "lacuna/kernel.h"

LAC_BEGIN_DECLS

typedef struct lac_graph lac_graph;
typedef struct lac_graph_exec lac_graph_exec;

/* Between these calls, the context's operations, kernel launches and graph launches do not run,
 * but become a chain of nodes. A call that allocates or waits is refused with LAC_ERROR_CAPTURE,
 * and the capture goes on without it. Ending with a NULL `graph` drops the capture. */
LAC_API lac_status lac_capture_begin(lac_context *context);
LAC_API lac_status lac_capture_end(lac_context *context, lac_graph **graph);

/* During a capture: the number of the latest node, or -1 if there is none. */
LAC_API int lac_capture_latest(const lac_context *context);

LAC_API lac_status lac_graph_create(lac_context *context, lac_graph **graph);

/* Adds a node that runs after the `count` nodes in `after`. Nodes are numbered from 0 as they are
 * added or captured; `node` gets the new one's number unless it is NULL. */
LAC_API lac_status lac_graph_add_kernel(lac_graph *graph, const lac_kernel_params *params,
                                        const int *after, int count, int *node);

LAC_API int lac_graph_node_count(const lac_graph *graph);
LAC_API lac_status lac_graph_get_kernel(const lac_graph *graph, int node,
                                        lac_kernel_params *params);
LAC_API void lac_graph_free(lac_graph *graph);

/* A launchable copy of the graph as it is now. */
LAC_API lac_status lac_graph_instantiate(const lac_graph *graph, lac_graph_exec **exec);

/* Queues all nodes on `stream`, or with NULL on the context's, whatever their plans are bound to.
 */
LAC_API lac_status lac_graph_launch(lac_stream *stream, lac_graph_exec *exec);

/* A kernel node's arguments and launch size. Setting them affects later launches of this copy
 * only; another kernel is refused. */
LAC_API lac_status lac_graph_exec_get_kernel(const lac_graph_exec *exec, int node,
                                             lac_kernel_params *params);
LAC_API lac_status lac_graph_exec_set_kernel(lac_graph_exec *exec, int node,
                                             const lac_kernel_params *params);

LAC_API void lac_graph_exec_free(lac_graph_exec *exec);

LAC_END_DECLS
#endif
