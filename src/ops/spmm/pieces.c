/* Turns SpMM's operands into kernel arguments. */
#include "ops/spmm/spmm.h"

lac_status lac_spmm_view(lac_stream *stream, lac_plan *plan)
{
    const lac_csr *csr = NULL;
    return lac_plan_view(stream, plan, 0, plan->problem.ops[0], &csr);
}

static block_steps steps_of(const lac_dense *dense)
{
    return (block_steps){lac_row_step(dense), lac_column_step(dense),
                         dense->desc.batch > 1 ? dense->desc.batch_stride : 0};
}

static void *member_values(const lac_dense *dense, int64_t member)
{
    return lac_element(dense->values, member * steps_of(dense).member,
                       lac_value_size(dense->desc.type));
}

lac_spmm_piece lac_spmm_piece_at(const lac_plan *plan, const lac_spmm_args *args, int64_t first)
{
    const lac_view *view = &plan->inputs[0].view;
    const lac_dense *x = args->x, *y = args->y;
    lac_value_type type = lac_sum_type(x->desc.type);
    lac_spmm_piece piece = {
        .csr = view->csr,
        .vectors = {member_values(x, first), member_values(y, first),
                    lac_scalar_address(args->alpha), lac_scalar_address(args->beta)},
        .shape = {.rows = y->desc.rows,
                  .columns = y->desc.cols,
                  .x = steps_of(x),
                  .y = steps_of(y),
                  .factors = {lac_scalar_number(args->alpha, type),
                              lac_scalar_number(args->beta, type)},
                  .input_storage = lac_storage(x->desc.type),
                  .output_storage = lac_storage(y->desc.type)},
        .members = view->members ? 1 : y->desc.batch - first,
    };
    if (view->source && view->source->desc.batch > 1) {
        piece.csr = lac_view_member(view, first);
        piece.shape.offsets_stride = view->offsets_stride;
        piece.shape.columns_stride = view->columns_stride;
        piece.shape.values_stride = view->values_stride;
    }
    return piece;
}
