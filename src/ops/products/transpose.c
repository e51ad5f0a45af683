/* The transpose, as a copy of the view of op(A). */
#include "ops/products/methods.h"

static lac_status symbolic(lac_arena *memory, lac_arena *scratch, lac_stage *stage)
{
    const lac_csr *a = &stage->a, *c = &stage->c;
    size_t size = lac_index_size(a->index);
    LAC_TRY(lac_stage_allocate(memory, stage, a->entries));
    LAC_TRY(lac_copy(scratch->stream, c->offsets, a->offsets, a->rows + 1, size));
    return lac_copy(scratch->stream, c->columns, a->columns, a->entries, size);
}

static lac_status numeric(lac_stream *stream, const lac_stage *stage, lac_scalar alpha,
                          lac_scalar beta)
{
    (void)alpha, (void)beta;
    const lac_csr *a = &stage->a;
    return lac_copy(stream, stage->c.values, a->values, a->entries, lac_value_size(a->type));
}

const lac_algorithm lac_view_copy = {.symbolic = symbolic, .numeric = numeric};

static lac_status analyse(lac_stream *stream, lac_plan *plan)
{
    return lac_stages_analyse(stream, plan, &lac_view_copy);
}

const lac_method lac_transpose_view =
    LAC_STAGED_METHOD(lac_transpose_operation, "view", LAC_ON_ANY, analyse, false);
