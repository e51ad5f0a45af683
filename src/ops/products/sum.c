/* Sums, by merging rows. */
#include "ops/products/methods.h"
#include "ops/products/row_pattern_kernels.h"
#include "ops/products/sum_kernels.h"

static lac_status merge(lac_stream *stream, const lac_stage *stage)
{
    return LAC_LAUNCH(stream, merge_pattern, CSR_VARIANT(&stage->c), lac_stage_patterns(stage),
                      stage->c.rows);
}

static lac_status symbolic(lac_arena *memory, lac_arena *scratch, lac_stage *stage)
{
    LAC_TRY(merge(scratch->stream, stage));
    LAC_TRY(lac_stage_scan(memory, stage));
    return merge(scratch->stream, stage);
}

static lac_status numeric(lac_stream *stream, const lac_stage *stage, lac_scalar alpha,
                          lac_scalar beta)
{
    const lac_csr *c = &stage->c;
    int lanes = 1;
    while (!lac_on_cpu(stream) && lanes < 32 && 2 * lanes <= lac_mean_row(c))
        lanes *= 2;
    return LAC_LAUNCH(stream, merge_values, CSR_VARIANT(c), lac_stage_arrays(stage, alpha),
                      lac_scalar_address(beta), c->rows * lanes, lac_scalar_number(alpha, c->type),
                      lac_scalar_number(beta, c->type), lanes);
}

const lac_algorithm lac_merge_sum = {.symbolic = symbolic, .numeric = numeric};

static lac_status analyse(lac_stream *stream, lac_plan *plan)
{
    return lac_stages_analyse(stream, plan, &lac_merge_sum);
}

const lac_method lac_add_merge =
    LAC_STAGED_METHOD(lac_add_operation, "merge", LAC_ON_ANY, analyse, false);
