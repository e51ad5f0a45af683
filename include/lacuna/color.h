/* Colouring the graph of A + Aᵀ: rows i and j are neighbours if A stores (i, j) or (j, i), whatever
 * the value. Every method gives a valid colouring, and the same one on every run. */
#ifndef LACUNA_COLOR_H
#define LACUNA_COLOR_H

#include "lacuna/plan.h"
#include "lacuna/reorder.h"
#include "lacuna/validate.h"

LAC_BEGIN_DECLS

typedef struct lac_coloring lac_coloring;

/* Zero in any field is the default, and so is a NULL pointer to the options. */
typedef struct {
    int distance;       /* 1: neighbours differ; 2: so do rows that share a neighbour */
    const char *method; /* "auto", "greedy", "speculative", "jones-plassmann" or "cusparse" */
} lac_color_options;

typedef struct {
    int64_t rows;
    int64_t count; /* the colours are 0 to count - 1, and each is used */
    int distance;
    const char *method;    /* the one that ran */
    const int32_t *colors; /* one per row, on the device */
} lac_coloring_desc;

LAC_API lac_status lac_color(const lac_matrix *a, const lac_color_options *options,
                             lac_coloring **coloring);

/* A plan colours A once, and again only when A has a new pattern. Each execution gives a handle to
 * the current colouring, which the caller frees. */
LAC_API lac_status lac_color_plan(const lac_matrix *a, const lac_color_options *options,
                                  lac_plan **plan);
LAC_API lac_status lac_color_execute(lac_plan *plan, lac_coloring **coloring);

LAC_API lac_coloring_desc lac_coloring_describe(const lac_coloring *coloring);
LAC_API lac_status lac_coloring_get(const lac_coloring *coloring, int32_t *host_colors);

/* The order that groups rows by colour, and keeps them ascending within each. Colour c then has
 * places [host_starts[c], host_starts[c + 1]); that array has count + 1 elements, or is NULL. */
LAC_API lac_status lac_coloring_permutation(const lac_coloring *coloring, int64_t *host_starts,
                                            lac_permutation **permutation);

LAC_API void lac_coloring_free(lac_coloring *coloring);

/* Checks any colours below A's number of rows. LAC_ERROR_MISMATCH names two rows that clash, as
 * does `verdict`, which may be NULL. */
LAC_API lac_status lac_validate_coloring(const lac_matrix *a, int distance,
                                         const int32_t *host_colors, lac_verdict *verdict);

LAC_END_DECLS
#endif
