/* The benchmark's rows and their means, for people. */
#include "cli/bench/bench.h"

#include <math.h>
#include <string.h>

enum { MOST_CLASSES = 16 };

typedef struct {
    char text[24];
} cell;

static const char *text_at(const json_t *row, const char *key)
{
    const char *text = json_string_value(json_object_get(row, key));
    return text ? text : "-";
}

static double number_at(const json_t *row, const char *key)
{
    const json_t *value = json_object_get(row, key);
    return json_is_number(value) ? json_number_value(value) : NAN;
}

/* Three digits and a prefix: 1.79M, 17.9us. */
static cell scaled(double number, const char *unit)
{
    static const char *const prefixes[] = {"n", "u", "m", "", "k", "M", "G", "T"};
    cell result = {"-"};
    int step = number > 0 ? (int)fmin(fmax(floor(log10(number * 1.0005) / 3), -3), 4) : 0;
    if (!isnan(number))
        snprintf(result.text, sizeof result.text, "%.3g%s%s", number / pow(1e3, step),
                 prefixes[step + 3], unit);
    return result;
}

#define ROW_START "%-15s %-8s %-22s %7s "
#define ROW_REST "%-10s %7s %7s %7s %7s  %-20s %7s %7s %7s"

void bench_print_heading(FILE *stream)
{
    fprintf(stream, ROW_START ROW_REST "\n", "op", "class", "matrix", "entries", "method", "time",
            "set-up", "memory", "floor", "baseline", "time", "set-up", "speedup");
}

static void print_times(FILE *stream, const json_t *row, const char *key)
{
    const char *name = NULL;
    json_t *value = NULL;
    json_object_foreach(json_object_get(row, key), name, value)
    {
        if (json_is_string(value))
            fprintf(stream, "  %s failed: %s", name, json_string_value(value));
        else
            fprintf(stream, "  %s=%s", name, scaled(json_number_value(value), "s").text);
    }
}

void bench_print_row(FILE *stream, const json_t *row)
{
    fprintf(stream, ROW_START, text_at(row, "op"), text_at(row, "class"), text_at(row, "matrix"),
            scaled(number_at(row, "entries"), "").text);
    if (json_object_get(row, "error")) {
        fprintf(stream, "FAILED: %s", text_at(row, "error"));
    } else {
        cell speedup = {"-"};
        if (!isnan(number_at(row, "speedup")))
            snprintf(speedup.text, sizeof speedup.text, "%.2f", number_at(row, "speedup"));
        fprintf(stream, ROW_REST, text_at(row, "method"),
                scaled(number_at(row, "seconds"), "s").text,
                scaled(number_at(row, "setup_seconds"), "s").text,
                scaled(number_at(row, "workspace_bytes"), "B").text,
                scaled(number_at(row, "floor_seconds"), "s").text, text_at(row, "baseline"),
                scaled(number_at(row, "baseline_seconds"), "s").text,
                scaled(number_at(row, "baseline_setup_seconds"), "s").text, speedup.text);
        if (json_object_get(row, "remark"))
            fprintf(stream, "  %s", text_at(row, "remark"));
        print_times(stream, row, "aside");
        print_times(stream, row, "methods");
    }
    print_times(stream, row, "failed");
    fputc('\n', stream);
    fflush(stream);
}

/* Sums of logarithms, over the rows of a class or over classes. */
typedef struct {
    const char *name;
    int count;
    double speedup, against_best;
} mean;

static void add(mean *m, double speedup, double against_best)
{
    m->count++;
    m->speedup += speedup;
    m->against_best += against_best;
}

/* Against the fastest of all peers, those set aside included. */
static double least_speedup(const json_t *row)
{
    double least = INFINITY;
    const char *name = NULL;
    json_t *value = NULL;
    json_object_foreach(json_object_get(row, "peers"), name, value)
    {
        least = fmin(least, json_number_value(value));
    }
    return least / number_at(row, "seconds");
}

static void print_mean(FILE *stream, const mean *m, const char *unit)
{
    if (!m->count)
        return;
    fprintf(stream, "  %-18s %3d %-7s %6.2f", m->name, m->count, unit, exp(m->speedup / m->count));
    if (m->against_best < m->speedup - 1e-9)
        fprintf(stream, "  (%.2f against the peer's best format)", exp(m->against_best / m->count));
    fputc('\n', stream);
}

void bench_print_means(FILE *stream, const json_t *rows, const char *operation)
{
    mean classes[MOST_CLASSES] = {0}, all = {.name = "all"}, rest = {.name = "without constant"};
    const json_t *worst = NULL;
    for (size_t i = 0; i < json_array_size(rows); i++) {
        const json_t *row = json_array_get(rows, i);
        double speedup = number_at(row, "speedup");
        if (strcmp(text_at(row, "op"), operation) != 0 || isnan(speedup))
            continue;
        mean *m = classes;
        while (m->name && strcmp(m->name, text_at(row, "class")) != 0)
            m++;
        m->name = text_at(row, "class");
        add(m, log(speedup), log(least_speedup(row)));
        if (!worst || speedup < number_at(worst, "speedup"))
            worst = row;
    }
    if (!worst)
        return;
    fprintf(stream, "\n%s: geometric mean of the speedup\n", operation);
    for (const mean *m = classes; m->name; m++) {
        print_mean(stream, m, "cases");
        add(&all, m->speedup / m->count, m->against_best / m->count);
        if (strcmp(m->name, "constant") != 0)
            add(&rest, m->speedup / m->count, m->against_best / m->count);
    }
    print_mean(stream, &all, "classes");
    if (rest.count < all.count)
        print_mean(stream, &rest, "classes");
    fprintf(stream, "  %-30s %6.2f  %s\n", "worst", number_at(worst, "speedup"),
            text_at(worst, "matrix"));
}
