/* Graphs, as the patterns of square lac_csr matrices. Their values are never read.
 *
 * Each function replaces `graph` if it has to, by one whose arrays are in `memory`. */
#ifndef LAC_OPS_COLOR_ADJACENCY_H
#define LAC_OPS_COLOR_ADJACENCY_H

#include "core/memory.h"
#include "formats/matrix.h"

/* Fails unless A is a single square matrix. `task` is what needs that, such as "colouring". */
lac_status lac_check_graph(const lac_matrix *a, const char *task);

/* From canonical CSR to the pattern of A + Aᵀ. Its rows are in no fixed order unless `sorted`. */
lac_status lac_symmetrise(lac_arena *memory, bool sorted, lac_csr *graph);

/* From a sorted, symmetric graph to the one that joins vertices one or two edges apart. */
lac_status lac_square_graph(lac_arena *memory, lac_csr *graph);

/* To 32-bit indices, which must suffice. */
lac_status lac_narrow_graph(lac_arena *memory, lac_csr *graph);

/* About how many paths of two edges a symmetric graph has: the work of squaring it. */
lac_status lac_count_paths(lac_arena *memory, const lac_csr *graph, double *paths);

/* Brings a graph from the device of `stream` to `memory`, which is on the CPU. */
lac_status lac_graph_to_host(lac_stream *stream, lac_arena *memory, lac_csr *graph);

#endif
