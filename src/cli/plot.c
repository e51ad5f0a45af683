#include "cli/plot.h"

#include "cli/picture.h"

#include <math.h>
#include <string.h>

enum { WIDTH = 720, HEIGHT = 450, LEFT = 64, RIGHT = WIDTH - 40, TOP = 16, BOTTOM = HEIGHT - 32 };
enum { PAPER, GRID, INK, CURVE, GOAL, COLORS };
enum { DOT = 2, ADVANCE = 4 * DOT }; /* pixels to a dot of a letter, and to the next letter */

typedef struct {
    uint8_t pixels[HEIGHT][WIDTH];
    double iterations, lowest, highest; /* the ends of the axes; residuals as powers of ten */
} chart;

void cli_curve_add(cli_curve *curve, double residual)
{
    if (curve->count && curve->points[curve->count - 1].iteration % (1LL << curve->thinnings))
        curve->count--;
    if (curve->count == CLI_PLOT_POINTS) {
        for (int i = 0; i < CLI_PLOT_POINTS / 2; i++)
            curve->points[i] = curve->points[2 * i + 1];
        curve->count /= 2;
        curve->thinnings++;
    }
    curve->points[curve->count].iteration = ++curve->iterations;
    curve->points[curve->count++].residual = residual;
}

static void fill(chart *c, int left, int top, int width, int height, uint8_t color)
{
    for (int y = top < 0 ? 0 : top; y < top + height && y < HEIGHT; y++)
        for (int x = left < 0 ? 0 : left; x < left + width && x < WIDTH; x++)
            c->pixels[y][x] = color;
}

/* Each letter is five rows of three dots, an octal digit to a row. */
static void label(chart *c, int left, int middle, const char *text)
{
    static const char letters[] = "0123456789e-";
    static const unsigned shapes[] = {075557, 026227, 071747, 071717, 055711, 074717,
                                      074757, 071111, 075757, 075717, 003563, 000700};
    for (; *text; text++, left += ADVANCE) {
        unsigned shape = shapes[strchr(letters, *text) - letters];
        for (int dot = 0; dot < 15; dot++)
            if (shape >> (14 - dot) & 1)
                fill(c, left + dot % 3 * DOT, middle + (dot / 3 - 2) * DOT - 1, DOT, DOT, INK);
    }
}

static int x_of(const chart *c, double iteration)
{
    return LEFT + (int)((RIGHT - LEFT) * iteration / c->iterations);
}

static int y_of(const chart *c, double power)
{
    double share = (c->highest - power) / (c->highest - c->lowest);
    return TOP + (int)((BOTTOM - TOP) * fmin(1, fmax(0, share)));
}

static void draw_axes(chart *c)
{
    char text[32];
    for (int power = (int)c->highest; power >= c->lowest;
         power -= 1 + (int)(c->highest - c->lowest) / 20) {
        int length = snprintf(text, sizeof text, "1e%d", power);
        fill(c, LEFT, y_of(c, power), RIGHT - LEFT, 1, GRID);
        label(c, LEFT - 6 - ADVANCE * length, y_of(c, power), text);
    }
    int64_t step = 1;
    for (int i = 0; c->iterations / (double)step > 8; i++)
        step = i % 3 == 1 ? step / 2 * 5 : 2 * step;
    for (int64_t iteration = 0; (double)iteration <= c->iterations; iteration += step) {
        int length = snprintf(text, sizeof text, "%" PRId64, iteration);
        fill(c, x_of(c, (double)iteration), TOP, 1, BOTTOM - TOP, GRID);
        label(c, x_of(c, (double)iteration) - ADVANCE * length / 2, BOTTOM + 14, text);
    }
    fill(c, LEFT, TOP, 1, BOTTOM - TOP, INK);
    fill(c, LEFT, BOTTOM, RIGHT - LEFT, 1, INK);
}

static void draw_curve(chart *c, const cli_curve *curve)
{
    for (int i = 0; i < curve->count; i++) {
        int before = i ? i - 1 : 0;
        int x0 = x_of(c, (double)curve->points[before].iteration);
        int y0 = y_of(c, log10(curve->points[before].residual));
        int x1 = x_of(c, (double)curve->points[i].iteration);
        int y1 = y_of(c, log10(curve->points[i].residual));
        int steps = 1 + abs(x1 - x0) + abs(y1 - y0);
        for (int s = 0; s <= steps; s++)
            fill(c, x0 + (x1 - x0) * s / steps - 1, y0 + (y1 - y0) * s / steps - 1, 2, 2, CURVE);
        if (curve->count < 50)
            fill(c, x1 - 3, y1 - 3, 6, 6, CURVE);
    }
}

lac_status cli_curve_write(cli_job *job, const cli_curve *curve, double tolerance, const char *path)
{
    static const uint8_t palette[COLORS][3] = {
        {255, 255, 255}, {228, 228, 228}, {40, 40, 40}, {31, 100, 180}, {210, 70, 50}};
    chart *c = cli_alloc(1, sizeof *c);
    cli_own(job, (void *)c);
    c->iterations = fmax(1, (double)curve->iterations);
    c->lowest = floor(log10(tolerance)) - 1;
    for (int i = 0; i < curve->count; i++) {
        double power = log10(curve->points[i].residual);
        c->lowest = isfinite(power) ? fmin(c->lowest, floor(power)) : c->lowest;
        c->highest = isfinite(power) ? fmax(c->highest, ceil(power)) : c->highest;
    }
    draw_axes(c);
    for (int x = LEFT; x < RIGHT; x += 10)
        fill(c, x, y_of(c, log10(tolerance)), 6, 1, GOAL);
    draw_curve(c, curve);
    return cli_write_png(job, c->pixels[0], WIDTH, HEIGHT, palette[0], COLORS, path);
}
