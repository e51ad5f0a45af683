/* What the methods of the triangular solve share. */
#ifndef LAC_OPS_TRSV_METHOD_H
#define LAC_OPS_TRSV_METHOD_H

#include "ops/trsv/pivot.h"
#include "ops/trsv/trsv.h"

extern const lac_method lac_trsv_reference, lac_trsv_cpu_csr, lac_trsv_cpu_packed;

lac_status lac_trsv_check(const lac_matrix *a, const char *method, lac_verdict *verdict);

/* A plan's settings. */
typedef struct {
    lac_trsv_options system;
    int64_t full_width; /* set by a method whose workspace grows with the columns, up to this */
    bool checked;       /* the pivots were sound in the following versions of the matrix */
    uint64_t pattern_version, value_version;
} lac_trsv_settings;

static inline lac_trsv_settings *lac_trsv_settings_of(const lac_plan *plan)
{
    return (lac_trsv_settings *)plan->problem.settings;
}

/* The triangle to solve with, in the plan's view. */
static inline lac_csr_triangle lac_trsv_triangle(const lac_plan *plan)
{
    const lac_trsv_options *system = &lac_trsv_settings_of(plan)->system;
    const lac_csr *csr = lac_plan_csr(plan, 0);
    bool upper = (system->triangle == LAC_UPPER) == (plan->inputs[0].view.op == LAC_PLAIN);
    return (lac_csr_triangle){csr, {csr->rows, upper, system->unit_diagonal}};
}

/* For `analyse`: views op(A), and gives op(T). */
static inline lac_status lac_trsv_view(lac_stream *stream, lac_plan *plan,
                                       lac_csr_triangle *triangle)
{
    LAC_TRY(lac_plan_view(stream, plan, 0, plan->problem.ops[0], &triangle->csr));
    *triangle = lac_trsv_triangle(plan);
    return LAC_OK;
}

/* For `analyse`: how many columns to hold workspace for, where more than `most` gain nothing. */
static inline int64_t lac_trsv_width(lac_plan *plan, int64_t most)
{
    lac_trsv_settings *settings = lac_trsv_settings_of(plan);
    settings->full_width = most;
    return lac_max(1, lac_min(settings->system.columns, most));
}

/* Up to `width` columns of the operands, from `first` on. */
static inline lac_trsv_args lac_trsv_panel(const lac_trsv_args *args, lac_value_type type,
                                           int64_t first, int64_t width)
{
    lac_trsv_args panel = *args;
    panel.b = lac_element(args->b, first * args->b_steps.column, lac_value_size(type));
    panel.x = lac_element(args->x, first * args->x_steps.column, lac_value_size(type));
    panel.columns = lac_min(width, args->columns - first);
    return panel;
}

static inline trsv_vectors lac_trsv_vectors(const lac_trsv_args *args)
{
    return (trsv_vectors){args->b, args->x, lac_scalar_address(args->alpha)};
}

static inline trsv_layout lac_trsv_layout(const lac_trsv_args *args, lac_value_type type)
{
    return (trsv_layout){args->columns, args->b_steps, args->x_steps,
                         lac_scalar_number(args->alpha, type)};
}

#endif
