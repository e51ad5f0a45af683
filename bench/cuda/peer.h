/* What the CUDA peers share. They call cuSPARSE and cuBLAS directly, on a stream of their own, and
 * take from Lacuna only the addresses of the operands. */
#ifndef LAC_BENCH_CUDA_PEER_H
#define LAC_BENCH_CUDA_PEER_H

#include "cli/bench/runner.h"
#include "common/scalars.h"

#include <cublas_v2.h>
#include <cuda_runtime_api.h>
#include <cusparse.h>

/* Valid after peer_open, and kept until the command ends. cuSPARSE's scalars are on the host. */
extern cudaStream_t peer_stream;
extern cusparseHandle_t peer_sparse;

/* The first call of every `prepare`. */
lac_status peer_open(const bench_entrant *entrant);

/* The `wait` of every peer. */
lac_status peer_wait(bench_entrant *entrant);

lac_status peer_cuda(cudaError_t error);
lac_status peer_cusparse(cusparseStatus_t status);
#define CUDA_TRY(call) CLI_TRY(peer_cuda(call))
#define CUSPARSE_TRY(call) CLI_TRY(peer_cusparse(call))

/* cudaMalloc, counted as the entrant's workspace. Release it with cudaFree. */
lac_status peer_alloc(bench_entrant *entrant, size_t bytes, void **block);

cudaDataType peer_type(lac_value_type type);
cusparseIndexType_t peer_index(lac_index_type index);

/* Descriptors of a CSR, SELL or BSR matrix, of a vector and of a dense matrix. */
lac_status peer_matrix(const lac_matrix *matrix, cusparseSpMatDescr_t *descriptor);
lac_status peer_vector(const lac_dense *vector, cusparseDnVecDescr_t *descriptor);
lac_status peer_dense(const lac_dense *dense, cusparseDnMatDescr_t *descriptor);

/* A prepared y = op(A) x on the entrant's vectors. */
typedef struct {
    cusparseSpMatDescr_t a;
    cusparseDnVecDescr_t x, y;
    cusparseOperation_t op;
    cusparseSpMVAlg_t algorithm;
    lac_value_type type;
    void *buffer;
} peer_spmv;

lac_status peer_spmv_prepare(bench_entrant *entrant, const lac_matrix *a, lac_op op,
                             cusparseSpMVAlg_t algorithm, peer_spmv *spmv);
lac_status peer_spmv_run(const peer_spmv *spmv);
void peer_spmv_release(peer_spmv *spmv);

#endif
