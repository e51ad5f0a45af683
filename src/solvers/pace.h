/* How fast an attempt's residual falls. Residuals are relative to ‖b‖. */
#ifndef LAC_SOLVERS_PACE_H
#define LAC_SOLVERS_PACE_H

#include "lacuna/types.h"

typedef struct {
    int64_t iterations;
    double first, best;   /* residuals at the start and so far */
    double halved;        /* the residual at its latest halving, */
    int64_t halved_after; /* and when that was */
    int64_t marked;       /* a power of two */
    double marks[2];      /* the best residuals after marked / 2 and marked iterations */
} lac_pace;

lac_pace lac_pace_from(double residual);
void lac_pace_record(lac_pace *pace, double residual);

/* Whether reaching `wanted` looks like taking more than `patience` further iterations. The recent
 * rate counts too for a method that is `slowing`. */
bool lac_pace_too_slow(const lac_pace *pace, double wanted, int64_t patience, bool slowing);

bool lac_pace_stuck(const lac_pace *pace);

#endif
