/* ColPack's greedy colouring in natural order, from C. */
#ifndef LAC_BENCH_COLPACK_GREEDY_H
#define LAC_BENCH_COLPACK_GREEDY_H

#include "lacuna/matrix.h"

LAC_BEGIN_DECLS

/* ColPack's graph of a symmetric CSR pattern with 32-bit indices. */
void *colpack_graph(const lac_matrix_desc *a);

/* Returns the number of colours. */
int colpack_color(void *graph, int distance);
void colpack_free(void *graph);

LAC_END_DECLS
#endif
