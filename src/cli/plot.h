/* A chart of residuals against iterations. */
#ifndef LAC_CLI_PLOT_H
#define LAC_CLI_PLOT_H

#include "cli/cli.h"

enum { CLI_PLOT_POINTS = 2048 };

/* Zeros to begin with. However long the solve, it keeps evenly spaced points and the latest. */
typedef struct {
    struct {
        int64_t iteration;
        double residual;
    } points[CLI_PLOT_POINTS];
    int count;
    int thinnings;
    int64_t iterations;
} cli_curve;

void cli_curve_add(cli_curve *curve, double residual);

/* Writes a PNG with a logarithmic axis and a line at the tolerance. */
lac_status cli_curve_write(cli_job *job, const cli_curve *curve, double tolerance,
                           const char *path);

#endif
