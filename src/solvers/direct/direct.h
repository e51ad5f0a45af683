/* Factorisations, by SuiteSparse on the host and in double precision, whatever A's device and
 * type. */
#ifndef LAC_SOLVERS_DIRECT_H
#define LAC_SOLVERS_DIRECT_H

#include "solvers/direct/host_copy.h"

/* Zeros to begin with. Analyses are kept until they are dropped, and serve new values too. */
typedef struct {
    lac_host_copy copy;
    bool current; /* the copy has A's values; clear it when they change */
    struct {
        void *state;
        lac_forecast forecast;
        bool wide;
    } analyses[LAC_FACTORISATIONS];
} lac_direct;

/* Such as "cholesky", and such as "cholmod". */
const char *lac_factorisation_name(lac_factorisation kind);
const char *lac_factorisation_library(lac_factorisation kind);

/* See lac_host_copy_symmetry. A's sizes must fit 32 bits. */
lac_status lac_direct_symmetry(lac_stream *stream, lac_direct *direct, const lac_system *a,
                               double *symmetry);

/* Orders A and predicts the cost, unless an analysis is at hand and this one is not thorough.
 * LAC_ERROR_UNAVAILABLE names a module that is missing. */
lac_status lac_direct_analyse(lac_stream *stream, lac_direct *direct, const lac_system *a,
                              lac_factorisation kind, bool thorough, lac_forecast *forecast);

/* Whether the host has the memory for a factorisation. */
bool lac_direct_fits(const lac_forecast *forecast);

/* Factors the current values, once analysed. A failure, such as LAC_ERROR_ZERO_PIVOT, drops the
 * analysis. */
lac_status lac_direct_factor(lac_stream *stream, lac_direct *direct, const lac_system *a,
                             lac_factorisation kind);

/* b and x are on the device. */
lac_status lac_direct_solve(lac_stream *stream, lac_direct *direct, const lac_system *a,
                            lac_factorisation kind, const void *b, void *x);

void lac_direct_drop(lac_direct *direct, lac_factorisation kind);
void lac_direct_free(lac_direct *direct);

#endif
