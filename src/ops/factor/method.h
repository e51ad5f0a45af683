/* What the methods of ILU(0) and IC(0) share. Their plans are made for the factor's own matrix. */
#ifndef LAC_OPS_FACTOR_METHOD_H
#define LAC_OPS_FACTOR_METHOD_H

#include "ops/factor/factor.h"
#include "ops/factor/rows.h"
#include "ops/plan.h"
#include "ops/trsv/host.h"

extern const lac_operation lac_ilu0_operation, lac_ic0_operation;
extern const lac_method lac_ilu0_reference, lac_ilu0_cpu, lac_ic0_reference, lac_ic0_cpu;

/* Defines lac_ilu0_ID and lac_ic0_ID, which differ only in their operation. */
#define FACTOR_METHODS(id, ...)                                                       \
    const lac_method lac_ilu0_##id = {.operation = &lac_ilu0_operation, __VA_ARGS__}; \
    const lac_method lac_ic0_##id = {.operation = &lac_ic0_operation, __VA_ARGS__}

/* A plan's settings. */
typedef struct {
    int64_t longest_row;
    int64_t bandwidth; /* below the diagonal plus above */
    bool boosts;
} lac_factor_settings;

/* What a method executes: it writes every element of arrays.values, and adds to arrays.outcome. */
typedef struct {
    factor_arrays arrays;
    factor_rules rules;
    const lac_factor_options *options;
} lac_factor_args;

/* All that depends on A's pattern. */
typedef struct {
    uint64_t pattern_version;
    lac_view view; /* of A */
    lac_matrix *matrix;
    void *diagonals;
    void *spare; /* room for the values, made by the first update */
    lac_plan *plan;
    lac_plan *solves[2]; /* forward and backward; made on first use */
} lac_factor_parts;

struct lac_factor {
    lac_object object;
    const lac_matrix *a;
    lac_factor_options options; /* with our own copy of the method's name */
    bool cholesky;
    lac_factor_parts parts;
    int64_t boosted;
};

/* Sets parts->matrix, whose values are not yet written, and parts->diagonals, from parts->view. */
lac_status lac_factor_pattern(lac_stream *stream, const lac_factor *factor, lac_factor_parts *parts,
                              lac_factor_settings *settings);

factor_rules lac_factor_rules(const lac_factor *factor);

lac_status lac_ilu0_check(const lac_matrix *a, const char *method, lac_verdict *verdict);
lac_status lac_ic0_check(const lac_matrix *a, const char *method, lac_verdict *verdict);

/* For `analyse`: the factor's lower triangle, whose pattern says which rows wait for which. */
static inline lac_status lac_factor_view(lac_stream *stream, lac_plan *plan,
                                         lac_csr_triangle *triangle)
{
    LAC_TRY(lac_plan_view(stream, plan, 0, LAC_PLAIN, &triangle->csr));
    triangle->shape = (triangle_shape){.rows = triangle->csr->rows};
    return LAC_OK;
}

#endif
