/* A's arrays on the host, in the types and the scaling that a factorisation wants. */
#ifndef LAC_SOLVERS_DIRECT_HOST_COPY_H
#define LAC_SOLVERS_DIRECT_HOST_COPY_H

#include "solvers/direct/module.h"
#include "solvers/system.h"

/* Rows or columns are scaled by powers of two, so that the largest entry of each is near 1. By
 * sign, a matrix with a negative diagonal is negated. */
typedef enum { LAC_BY_SIGN, LAC_BY_ROWS, LAC_BY_COLUMNS } lac_scaling;

/* Zeros to begin with. */
typedef struct {
    const lac_context *context;
    lac_host_csr a;
    lac_scaling scaling;
    double *scales;
    void *snapshot; /* A's own values, as of the latest fetch */
    double *b, *x;  /* of the scaled system */
} lac_host_copy;

lac_status lac_host_copy_fetch(lac_stream *stream, lac_host_copy *copy, const lac_system *a,
                               lac_scaling scaling, bool wide);

/* Whether A's values have changed since then. */
lac_status lac_host_copy_outdated(lac_stream *stream, const lac_host_copy *copy,
                                  const lac_system *a, bool *outdated);

/* From the device to copy->b, and from copy->x to the device. */
lac_status lac_host_copy_take_b(lac_stream *stream, lac_host_copy *copy, const lac_system *a,
                                const void *b);
lac_status lac_host_copy_give_x(lac_stream *stream, lac_host_copy *copy, const lac_system *a,
                                void *x);

/* The share of the entries whose mirror image is stored too, from a sample. A is square. */
double lac_host_copy_symmetry(const lac_host_copy *copy);

void lac_host_copy_free(lac_host_copy *copy);

#endif
