/* Our own methods for sparse vectors. */
#include "ops/sparse_vector/sparse_vector.h"
#include "ops/vector/vector.h"

static lac_status execute(lac_stream *stream, const lac_sparse_args *args, bool serial)
{
    const lac_sparse_vector_desc *x = args->x;
    pair_args pairs = {
        .indices = x->indices,
        .x = x->values,
        .y = args->y->values,
        .dot = args->dot,
        .alpha_at = lac_scalar_address(args->alpha),
        .beta_at = lac_scalar_address(args->beta),
        .count = serial ? 1 : x->entries,
        .entries = x->entries,
        .base = x->base,
        .y_step = lac_row_step(args->y),
        .alpha = lac_scalar_number(args->alpha, x->type),
        .beta = lac_scalar_number(args->beta, x->type),
        .action = args->action,
    };
    bool keeps_y = !args->beta.at && args->beta.re == 1 && args->beta.im == 0;
    if (args->action == PAIR_AXPBY && !keeps_y)
        LAC_TRY(lac_strided_axpby(stream, x->type, x->size, lac_real(0), NULL, 0, args->beta,
                                  pairs.y, pairs.y_step));
    int variant = lac_variant(x->type, x->index);
    if (serial)
        return LAC_LAUNCH_WITH(stream, pair_reference, variant, &pairs);
    return args->dot ? LAC_LAUNCH_WITH(stream, pair_dot, variant, &pairs)
                     : LAC_LAUNCH_WITH(stream, pair_update, variant, &pairs);
}

static lac_status execute_portable(lac_stream *stream, lac_plan *plan, const void *args)
{
    (void)plan;
    return execute(stream, args, false);
}

static lac_status execute_reference(lac_stream *stream, lac_plan *plan, const void *args)
{
    (void)plan;
    return execute(stream, args, true);
}

const lac_method lac_sparse_vector_portable = {
    .name = "portable",
    .operation = &lac_sparse_vector_operation,
    .devices = LAC_ON_ANY,
    .execute = execute_portable,
};

const lac_method lac_sparse_vector_reference = {
    .name = "reference",
    .operation = &lac_sparse_vector_operation,
    .devices = LAC_ON_CPU,
    .named_only = true,
    .execute = execute_reference,
};
