#include "gpu/cusparse/cusparse.h"

#include "core/library.h"
#include "gpu/cuda/device.h"

#define QUOTE(text) #text
#define FILE_OF(major) "libcusparse.so." QUOTE(major)

lac_cusparse_api lac_cusparse;

static const lac_symbol symbols[] = {
#define FUNCTION(name) {"cusparse" #name, &lac_cusparse.name},
#include "gpu/cusparse/functions.inc"
#undef FUNCTION
};

static lac_library library = {FILE_OF(CUSPARSE_VER_MAJOR), symbols, LAC_COUNT(symbols), false};

lac_status lac_cusparse_check(cusparseStatus_t status)
{
    if (status == CUSPARSE_STATUS_SUCCESS)
        return LAC_OK;
    bool memory =
        status == CUSPARSE_STATUS_ALLOC_FAILED || status == CUSPARSE_STATUS_INSUFFICIENT_RESOURCES;
    lac_status ours = memory                                    ? LAC_ERROR_MEMORY
                      : status == CUSPARSE_STATUS_NOT_SUPPORTED ? LAC_ERROR_UNAVAILABLE
                                                                : LAC_ERROR_DEVICE;
    return lac_fail(ours, "cuSPARSE: %s", lac_cusparse.GetErrorString(status));
}

lac_status lac_cusparse_handle(lac_stream *stream, cusparseHandle_t *handle)
{
    lac_cuda_device *device = lac_context_of(stream)->device;
    if (!device->cusparse) {
        LAC_TRY(lac_library_load(&library));
        CUSPARSE_TRY(Create(handle));
        device->cusparse = *handle;
    }
    *handle = device->cusparse;
    CUSPARSE_TRY(SetStream(*handle, stream->native));
    CUSPARSE_TRY(SetPointerMode(*handle, CUSPARSE_POINTER_MODE_HOST));
    return LAC_OK;
}

void lac_cusparse_close(lac_context *context)
{
    lac_cuda_device *device = context->device;
    if (device->cusparse)
        lac_cusparse.Destroy(device->cusparse);
}

cudaDataType lac_cusparse_type(lac_value_type type)
{
    static const cudaDataType types[] = {
        [LAC_F32] = CUDA_R_32F,  [LAC_F64] = CUDA_R_64F, [LAC_C64] = CUDA_C_32F,
        [LAC_C128] = CUDA_C_64F, [LAC_F16] = CUDA_R_16F, [LAC_BF16] = CUDA_R_16BF,
    };
    return types[type];
}

cusparseIndexType_t lac_cusparse_index(lac_index_type index)
{
    return index == LAC_I64 ? CUSPARSE_INDEX_64I : CUSPARSE_INDEX_32I;
}

cusparseOperation_t lac_cusparse_op(lac_op op, lac_value_type type)
{
    if (op == LAC_PLAIN)
        return CUSPARSE_OPERATION_NON_TRANSPOSE;
    /* cuSPARSE refuses to conjugate real data. */
    return op == LAC_ADJOINT && lac_value_is_complex(type) ? CUSPARSE_OPERATION_CONJUGATE_TRANSPOSE
                                                           : CUSPARSE_OPERATION_TRANSPOSE;
}

lac_status lac_cusparse_csr(const lac_csr *csr, cusparseSpMatDescr_t *descriptor)
{
    cusparseIndexType_t index = lac_cusparse_index(csr->index);
    CUSPARSE_TRY(CreateCsr(descriptor, csr->rows, csr->cols, csr->entries, csr->offsets,
                           csr->columns, csr->values, index, index, CUSPARSE_INDEX_BASE_ZERO,
                           lac_cusparse_type(csr->type)));
    return LAC_OK;
}

bool lac_cusparse_reads(const lac_matrix *matrix)
{
    const lac_matrix_desc *desc = &matrix->desc;
    int64_t entries = desc->entries - matrix->survey.padding;
    if (!lac_stored_whole(matrix) || desc->batch > 1 || entries == 0 ||
        (double)entries > (double)desc->rows * (double)desc->cols)
        return false;
    if (desc->format == LAC_BSR)
        return desc->block_size > 1 && desc->rows % desc->block_size == 0 &&
               desc->cols % desc->block_size == 0;
    return desc->format == LAC_SELL ? desc->attributes.base == 0
                                    : desc->format == LAC_COO && matrix->survey.ordered;
}

lac_status lac_cusparse_matrix(const lac_matrix *matrix, cusparseSpMatDescr_t *descriptor)
{
    const lac_matrix_desc *a = &matrix->desc;
    cusparseIndexType_t index = lac_cusparse_index(a->index);
    cusparseIndexBase_t base =
        a->attributes.base ? CUSPARSE_INDEX_BASE_ONE : CUSPARSE_INDEX_BASE_ZERO;
    cudaDataType type = lac_cusparse_type(a->type);
    void *offsets = (void *)a->offsets, *columns = (void *)a->columns, *values = (void *)a->values;
    int64_t block = a->block_size;
    if (a->format == LAC_COO)
        CUSPARSE_TRY(CreateCoo(descriptor, a->rows, a->cols, a->entries, (void *)a->row_indices,
                               columns, values, index, base, type));
    else if (a->format == LAC_BSR)
        CUSPARSE_TRY(CreateBsr(descriptor, a->rows / block, a->cols / block,
                               a->entries / block / block, block, block, offsets, columns, values,
                               index, index, base, type,
                               a->column_major_blocks ? CUSPARSE_ORDER_COL : CUSPARSE_ORDER_ROW));
    else
        CUSPARSE_TRY(CreateSlicedEll(descriptor, a->rows, a->cols,
                                     a->entries - matrix->survey.padding, a->entries, a->slice_size,
                                     offsets, columns, values, index, index, base, type));
    return LAC_OK;
}
