/* The reference methods. */
#include "ops/products/methods.h"
#include "ops/products/product_reference_kernels.h"

static reference_args arguments(const lac_stage *stage, lac_scalar alpha, lac_scalar beta);

static lac_status symbolic(lac_arena *memory, lac_arena *scratch, lac_stage *stage)
{
    const lac_csr *c = &stage->c;
    reference_args args = arguments(stage, lac_real(0), lac_real(0));
    args.seen = lac_take(scratch, c->cols, lac_index_size(c->index));
    args.next = lac_take(scratch, c->rows, lac_index_size(c->index));
    LAC_TRY(scratch->status);
    LAC_TRY(LAC_LAUNCH_WITH(scratch->stream, reference_pattern, CSR_VARIANT(c), &args));
    LAC_TRY(lac_stage_scan(memory, stage));
    args.columns = c->columns;
    return LAC_LAUNCH_WITH(scratch->stream, reference_pattern, CSR_VARIANT(c), &args);
}

/* It sums into values of its own, because a term of a sum may also be its result. */
static lac_status numeric(lac_stream *stream, const lac_stage *stage, lac_scalar alpha,
                          lac_scalar beta)
{
    const lac_csr *c = &stage->c;
    reference_args args = arguments(stage, alpha, beta);
    LAC_TRY(lac_alloc(stream, c->entries, lac_value_size(c->type), &args.m.values));
    lac_status status = LAC_LAUNCH_WITH(stream, reference_values, CSR_VARIANT(c), &args);
    if (!status)
        status = lac_copy(stream, c->values, args.m.values, c->entries, lac_value_size(c->type));
    lac_free(stream, args.m.values);
    return status;
}

static const lac_algorithm algorithms[] = {
    [REFERENCE_PRODUCT] = {.symbolic = symbolic, .numeric = numeric},
    [REFERENCE_SUM] = {.symbolic = symbolic, .numeric = numeric},
    [REFERENCE_TRANSPOSE] = {.symbolic = symbolic, .numeric = numeric},
};

static reference_args arguments(const lac_stage *stage, lac_scalar alpha, lac_scalar beta)
{
    const lac_csr *c = &stage->c;
    return (reference_args){
        .m = lac_stage_arrays(stage, alpha),
        .beta_at = lac_scalar_address(beta),
        .offsets = c->offsets,
        .count = 1,
        .a_rows = stage->a.rows,
        .rows = c->rows,
        .cols = c->cols,
        .alpha = lac_scalar_number(alpha, c->type),
        .beta = lac_scalar_number(beta, c->type),
        .kind = (reference_kind)(stage->algorithm - algorithms),
        .conjugate = stage->op == LAC_ADJOINT,
    };
}

static lac_status analyse(lac_stream *stream, lac_plan *plan)
{
    const lac_operation *operation = plan->problem.operation;
    reference_kind kind = operation == &lac_add_operation         ? REFERENCE_SUM
                          : operation == &lac_transpose_operation ? REFERENCE_TRANSPOSE
                                                                  : REFERENCE_PRODUCT;
    return lac_stages_analyse(stream, plan, &algorithms[kind]);
}

#define REFERENCE(operation) LAC_STAGED_METHOD(operation, "reference", LAC_ON_CPU, analyse, true)
const lac_method lac_spgemm_reference = REFERENCE(lac_spgemm_operation);
const lac_method lac_ptap_reference = REFERENCE(lac_ptap_operation);
const lac_method lac_add_reference = REFERENCE(lac_add_operation);
const lac_method lac_transpose_reference = REFERENCE(lac_transpose_operation);
