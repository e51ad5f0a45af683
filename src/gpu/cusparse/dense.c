/* Dense matrices as cuSPARSE takes them. */
#include "gpu/cusparse/cusparse.h"

lac_status lac_cusparse_dense(const lac_dense *dense, cusparseDnMatDescr_t *descriptor)
{
    const lac_dense_desc *desc = &dense->desc;
    CUSPARSE_TRY(
        CreateDnMat(descriptor, desc->rows, desc->cols, desc->leading, dense->values,
                    lac_cusparse_type(desc->type),
                    desc->order == LAC_ROW_MAJOR ? CUSPARSE_ORDER_ROW : CUSPARSE_ORDER_COL));
    return LAC_OK;
}

lac_dense lac_cusparse_staging(lac_arena *memory, lac_dense_desc desc)
{
    desc.leading = lac_max(desc.order == LAC_ROW_MAJOR ? desc.cols : desc.rows, 1);
    desc.batch = 1;
    return (lac_dense){
        .desc = desc, .values = lac_take(memory, desc.rows * desc.cols, lac_value_size(desc.type))};
}

lac_status lac_cusparse_stage(lac_stream *stream, const lac_dense *dense, lac_dense *staging,
                              const lac_dense **aligned)
{
    *aligned = lac_cusparse_aligned(dense->values) ? dense : staging;
    return *aligned == dense ? LAC_OK : lac_dense_repack(stream, staging, dense);
}

void lac_cusparse_destroy(cusparseSpMatDescr_t sparse, cusparseDnMatDescr_t first,
                          cusparseDnMatDescr_t second)
{
    if (sparse)
        lac_cusparse.DestroySpMat(sparse);
    if (first)
        lac_cusparse.DestroyDnMat(first);
    if (second)
        lac_cusparse.DestroyDnMat(second);
}
