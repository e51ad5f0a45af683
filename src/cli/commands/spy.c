/* The pattern as a picture. Each dot stands for a block of the matrix, and any entry marks it. */
#include "cli/picture.h"

#include <math.h>
#include <string.h>
#include <strings.h>
#include <sys/ioctl.h>
#include <unistd.h>

enum { PNG_SIZE = 800, LARGEST_SIZE = 8192, DOTS_ACROSS = 2, DOTS_DOWN = 4, SHADES = 256 };

typedef struct {
    int64_t width, height;
    float *counts; /* entries under each dot, row by row */
    float most;
} raster;

static int64_t index_at(const void *array, lac_index_type index, int64_t k)
{
    return index == LAC_I32 ? ((const int32_t *)array)[k] : ((const int64_t *)array)[k];
}

/* The dot in which element i of n starts. */
static int64_t dot_of(int64_t i, int64_t n, int64_t dots)
{
    return (int64_t)((__int128)i * dots / n);
}

/* The dots along a side of n, at `zoom` dots to an element. Whole zooms keep the elements alike. */
static int64_t dots_for(int64_t n, double zoom)
{
    return (int64_t)fmax(1, round((double)n * (zoom > 1 ? floor(zoom) : zoom)));
}

static void mark(raster *r, const lac_matrix_desc *a, int64_t y, int64_t column)
{
    int64_t x = dot_of(column, a->cols, r->width);
    int64_t end = r->width > a->cols ? x + r->width / a->cols : x + 1;
    for (float *dot = r->counts + y * r->width + x; x < end; x++, dot++)
        r->most = ++*dot > r->most ? *dot : r->most;
}

/* Keeps the matrix's proportions within width × height dots. */
static raster draw(cli_job *job, const lac_matrix_desc *a, int64_t width, int64_t height,
                   double largest_zoom)
{
    double zoom = fmin(largest_zoom, fmin((double)width / fmax(1, (double)a->cols),
                                          (double)height / fmax(1, (double)a->rows)));
    raster r = {dots_for(a->cols, zoom), dots_for(a->rows, zoom), NULL, 0};
    void *counts = r.counts = cli_alloc((size_t)(r.width * r.height), sizeof(float));
    cli_own(job, counts);
    for (int64_t row = 0, first = 0, last = 0; row < a->rows; row++, first = last) {
        last = index_at(a->offsets, a->index, row + 1);
        if (first == last)
            continue;
        int64_t y = dot_of(row, a->rows, r.height);
        for (int64_t end = r.height > a->rows ? y + r.height / a->rows : y + 1; y < end; y++)
            for (int64_t k = first; k < last; k++)
                mark(&r, a, y, index_at(a->columns, a->index, k));
    }
    return r;
}

/* White where empty; then from light to dark blue with the logarithm of the count. */
static lac_status write_png(cli_job *job, const raster *r)
{
    static const int light[3] = {120, 170, 220}, dark[3] = {8, 32, 96};
    uint8_t palette[SHADES][3] = {{255, 255, 255}};
    for (int shade = 1; shade < SHADES; shade++)
        for (int c = 0; c < 3; c++)
            palette[shade][c] = (uint8_t)(light[c] + (dark[c] - light[c]) * shade / (SHADES - 1));
    uint8_t *pixels = cli_alloc((size_t)(r->width * r->height), 1);
    cli_own(job, (void *)pixels);
    for (int64_t i = 0; i < r->width * r->height; i++)
        if (r->counts[i] > 0)
            pixels[i] = (uint8_t)(1 + (SHADES - 2) *
                                          (r->most > 1 ? logf(r->counts[i]) / logf(r->most) : 1));
    return cli_write_png(job, pixels, r->width, r->height, (const uint8_t *)palette, SHADES,
                         job->output);
}

/* The eight dots of a character, as the bits of a Braille pattern. */
static unsigned cell_at(const raster *r, int64_t top, int64_t left)
{
    static const unsigned bits[DOTS_DOWN][DOTS_ACROSS] = {{1, 8}, {2, 16}, {4, 32}, {64, 128}};
    unsigned cell = 0;
    for (int64_t y = top; y < top + DOTS_DOWN && y < r->height; y++)
        for (int64_t x = left; x < left + DOTS_ACROSS && x < r->width; x++)
            cell |= r->counts[y * r->width + x] > 0 ? bits[y - top][x - left] : 0;
    return cell;
}

static void print_rule(const raster *r, const char *left, const char *middle, const char *right)
{
    fputs(left, stdout);
    for (int64_t x = 0; x < r->width; x += DOTS_ACROSS)
        fputs(middle, stdout);
    puts(right);
}

static void print_dots(const raster *r, bool ascii)
{
    print_rule(r, ascii ? "+" : "┌", ascii ? "-" : "─", ascii ? "+" : "┐");
    for (int64_t y = 0; y < r->height; y += DOTS_DOWN) {
        fputs(ascii ? "|" : "│", stdout);
        for (int64_t x = 0; x < r->width; x += DOTS_ACROSS) {
            unsigned cell = cell_at(r, y, x);
            if (ascii || !cell)
                putchar(" ..::**##"[__builtin_popcount(cell)]);
            else /* U+2800 + cell */
                printf("\xe2%c%c", 0xa0 | cell >> 6, 0x80 | (cell & 0x3f));
        }
        puts(ascii ? "|" : "│");
    }
    print_rule(r, ascii ? "+" : "└", ascii ? "-" : "─", ascii ? "+" : "┘");
}

/* Leaves room for the frame, the caption and the prompt. */
static void terminal_dots(int64_t *width, int64_t *height)
{
    struct winsize window = {0};
    if (ioctl(STDOUT_FILENO, TIOCGWINSZ, &window) != 0 || window.ws_col < 8 || window.ws_row < 8)
        window = (struct winsize){.ws_row = 40, .ws_col = 80};
    *width = (window.ws_col - 2) * DOTS_ACROSS;
    *height = (window.ws_row - 4) * DOTS_DOWN;
}

static lac_status run(cli_job *job)
{
    CLI_TRY(cli_open_device(job, NULL, 0)); /* unused, but a named one must exist */
    const char *extension = job->output ? strrchr(job->output, '.') : NULL;
    if (extension && !strchr(extension, '/') && strcasecmp(extension, ".png") != 0)
        return cli_fail(LAC_ERROR_ARGUMENT, "%s: the picture is a PNG; name it *.png", job->output);
    int64_t size = 0, width = PNG_SIZE, height = PNG_SIZE;
    CLI_TRY(cli_integer(job, "size", 1, LARGEST_SIZE, &size));
    if (size)
        width = height = size;
    else if (!job->output)
        terminal_dots(&width, &height);

    lac_matrix *matrix = NULL;
    CLI_TRY(cli_read_matrix(job, job->operands[0], &matrix));
    lac_matrix_desc a = lac_matrix_describe(matrix);
    raster r = draw(job, &a, width, height, job->output || size ? INFINITY : DOTS_DOWN);
    cli_report(job, "rows", json_integer(a.rows));
    cli_report(job, "cols", json_integer(a.cols));
    cli_report(job, "entries", json_integer(a.entries));
    cli_report(job, "width", json_integer(r.width));
    cli_report(job, "height", json_integer(r.height));
    if (job->output)
        return write_png(job, &r);
    if (!job->json) {
        print_dots(&r, cli_flag(job, "ascii"));
        printf("%" PRId64 " x %" PRId64 ", %" PRId64 " entries\n", a.rows, a.cols, a.entries);
    }
    return LAC_OK;
}

static const cli_option options[] = {
    {"size", "N", "dots along the longer side (800 in a PNG; else what fits the terminal)"},
    {"ascii", NULL, "draw in the terminal without Unicode"},
    {0},
};

CLI_COMMAND(spy, .operands = "A", .least = 1, .most = 1,
            .summary = "Draw the pattern, in the terminal or as a picture",
            .output = "the picture, as a PNG", .options = options, .run = run)
