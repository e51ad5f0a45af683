#include "solvers/pace.h"

#include <math.h>

enum {
    FIRST_VERDICT = 10, /* iterations before a rate is believed */
    LONGEST_PLATEAU = 1000,
};

lac_pace lac_pace_from(double residual)
{
    return (lac_pace){.first = residual, .best = residual, .halved = residual};
}

void lac_pace_record(lac_pace *pace, double residual)
{
    pace->iterations++;
    pace->best = fmin(pace->best, residual);
    if (pace->iterations >= 2 * pace->marked) {
        pace->marks[0] = pace->marks[1];
        pace->marks[1] = pace->best;
        pace->marked = pace->iterations;
    }
    if (residual < pace->halved / 2) {
        pace->halved = residual;
        pace->halved_after = pace->iterations;
    }
}

bool lac_pace_too_slow(const lac_pace *pace, double wanted, int64_t patience, bool slowing)
{
    int64_t done = pace->iterations, recent = done - pace->marked / 2;
    if (done < FIRST_VERDICT || done < patience / 8 || pace->best <= wanted)
        return false;
    double rate = log(pace->first / pace->best) / (double)done;
    if (slowing)
        rate = (rate + log(pace->marks[0] / pace->best) / (double)recent) / 2;
    /* What is spent is spent: only the iterations still to come count, but not for ever. */
    return log(pace->best / wanted) > rate * (double)patience || done > 4 * patience;
}

bool lac_pace_stuck(const lac_pace *pace)
{
    return pace->iterations > 3 * pace->halved_after + LONGEST_PLATEAU;
}
