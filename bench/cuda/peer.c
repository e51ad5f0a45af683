#include "cuda/peer.h"

#include <stdlib.h>
#include <string.h>

cudaStream_t peer_stream;
cusparseHandle_t peer_sparse;

lac_status peer_cuda(cudaError_t error)
{
    if (error == cudaSuccess)
        return LAC_OK;
    cudaGetLastError(); /* or cuSPARSE would take it for its own */
    return cli_fail(error == cudaErrorMemoryAllocation ? LAC_ERROR_MEMORY : LAC_ERROR_DEVICE,
                    "CUDA: %s", cudaGetErrorString(error));
}

lac_status peer_cusparse(cusparseStatus_t status)
{
    if (status == CUSPARSE_STATUS_SUCCESS)
        return LAC_OK;
    return cli_fail(LAC_ERROR_DEVICE, "cuSPARSE: %s", cusparseGetErrorString(status));
}

lac_status peer_open(const bench_entrant *e)
{
    if (peer_sparse)
        return LAC_OK;
    CUDA_TRY(
        cudaSetDevice((int)strtol(lac_context_device(e->context) + strlen("cuda:"), NULL, 10)));
    CUDA_TRY(cudaStreamCreateWithFlags(&peer_stream, cudaStreamNonBlocking));
    CUSPARSE_TRY(cusparseCreate(&peer_sparse));
    return peer_cusparse(cusparseSetStream(peer_sparse, peer_stream));
}

lac_status peer_wait(bench_entrant *e)
{
    (void)e;
    return peer_cuda(cudaStreamSynchronize(peer_stream));
}

lac_status peer_alloc(bench_entrant *e, size_t bytes, void **block)
{
    CUDA_TRY(cudaMalloc(block, bytes ? bytes : 1));
    e->bytes += (int64_t)bytes;
    return LAC_OK;
}

cudaDataType peer_type(lac_value_type type)
{
    if (lac_value_is_complex(type))
        return type == LAC_C64 ? CUDA_C_32F : CUDA_C_64F;
    return type == LAC_F32 ? CUDA_R_32F : CUDA_R_64F;
}

cusparseIndexType_t peer_index(lac_index_type index)
{
    return index == LAC_I64 ? CUSPARSE_INDEX_64I : CUSPARSE_INDEX_32I;
}

lac_status peer_matrix(const lac_matrix *matrix, cusparseSpMatDescr_t *descriptor)
{
    lac_matrix_desc a = lac_matrix_describe(matrix);
    void *offsets = (void *)a.offsets, *columns = (void *)a.columns, *values = (void *)a.values;
    cusparseIndexType_t index = peer_index(a.index);
    cusparseIndexBase_t base = CUSPARSE_INDEX_BASE_ZERO;
    cudaDataType type = peer_type(a.type);
    int64_t b = a.block_size, entries = 0;
    switch (a.format) {
    case LAC_SELL:
        CLI_TRY(lac_matrix_count_entries(matrix, &entries));
        return peer_cusparse(cusparseCreateSlicedEll(descriptor, a.rows, a.cols, entries, a.entries,
                                                     a.slice_size, offsets, columns, values, index,
                                                     index, base, type));
    case LAC_BSR:
        return peer_cusparse(
            cusparseCreateBsr(descriptor, a.rows / b, a.cols / b, a.entries / (b * b), b, b,
                              offsets, columns, values, index, index, base, type,
                              a.column_major_blocks ? CUSPARSE_ORDER_COL : CUSPARSE_ORDER_ROW));
    default:
        return peer_cusparse(cusparseCreateCsr(descriptor, a.rows, a.cols, a.entries, offsets,
                                               columns, values, index, index, base, type));
    }
}

lac_status peer_vector(const lac_dense *vector, cusparseDnVecDescr_t *descriptor)
{
    lac_dense_desc desc = lac_dense_describe(vector);
    return peer_cusparse(
        cusparseCreateDnVec(descriptor, desc.rows, lac_dense_values(vector), peer_type(desc.type)));
}

lac_status peer_dense(const lac_dense *dense, cusparseDnMatDescr_t *descriptor)
{
    lac_dense_desc desc = lac_dense_describe(dense);
    return peer_cusparse(
        cusparseCreateDnMat(descriptor, desc.rows, desc.cols, desc.leading, lac_dense_values(dense),
                            peer_type(desc.type),
                            desc.order == LAC_ROW_MAJOR ? CUSPARSE_ORDER_ROW : CUSPARSE_ORDER_COL));
}
