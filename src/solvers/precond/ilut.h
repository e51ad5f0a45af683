/* Saad's threshold ILU, without pivoting, computed on the host. */
#ifndef LAC_SOLVERS_ILUT_H
#define LAC_SOLVERS_ILUT_H

#include "formats/matrix.h"

/* One matrix on A's device: L, with its unit diagonal left out, and U. Entries below `tolerance`
 * times the largest of their row in A are dropped, and of the rest each row keeps about `fill`
 * times as many as it has in A. */
lac_status lac_ilut_factors(lac_stream *stream, const lac_csr *a, double tolerance, int fill,
                            lac_matrix **factors);

#endif
