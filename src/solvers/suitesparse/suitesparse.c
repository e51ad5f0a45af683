#include "solvers/suitesparse/suitesparse.h"

#include <string.h>

/* Absent with any other BLAS. */
__attribute__((weak)) int openblas_get_num_threads(void);
__attribute__((weak)) void openblas_set_num_threads(int threads);

static void hold_blas_threads(bool hold)
{
    static int holders, threads;
    if (!openblas_set_num_threads)
        return;
#pragma omp critical(blas_threads)
    {
        if (hold && holders++ == 0) {
            threads = openblas_get_num_threads();
            openblas_set_num_threads(1);
        } else if (!hold && --holders == 0) {
            openblas_set_num_threads(threads);
        }
    }
}

__attribute__((visibility("default"))) const lac_direct_table LAC_DIRECT_TABLE = {
    .factorisers = {[LAC_CHOLESKY] = &lac_cholmod,
                    [LAC_LU_SPARSE] = &lac_klu,
                    [LAC_LU_FRONTAL] = &lac_umfpack,
                    [LAC_QR] = &lac_spqr_tall,
                    [LAC_LQ] = &lac_spqr_wide},
    .hold_blas_threads = hold_blas_threads,
};

void start_common(const lac_host_csr *a, cholmod_common *common)
{
    (a->is_wide ? cholmod_l_start : cholmod_start)(common);
    common->print = 0;
}

lac_factor_status status_of_common(const cholmod_common *common)
{
    if (common->status == CHOLMOD_OUT_OF_MEMORY || common->status == CHOLMOD_TOO_LARGE)
        return LAC_FACTOR_MEMORY;
    if (common->status == CHOLMOD_NOT_POSDEF)
        return LAC_FACTOR_SINGULAR;
    return common->status < CHOLMOD_OK ? LAC_FACTOR_FAILED : LAC_FACTOR_OK;
}

cholmod_sparse transpose_of(const lac_host_csr *a)
{
    return (cholmod_sparse){
        .nrow = (size_t)a->cols,
        .ncol = (size_t)a->rows,
        .nzmax = (size_t)a->entries,
        .p = a->offsets,
        .i = a->columns,
        .x = a->values,
        .itype = a->is_wide ? CHOLMOD_LONG : CHOLMOD_INT,
        .xtype = a->is_complex ? CHOLMOD_COMPLEX : CHOLMOD_REAL,
        .dtype = CHOLMOD_DOUBLE,
        .sorted = true,
        .packed = true,
    };
}

cholmod_dense vector_of(const lac_host_csr *a, double *values, int64_t rows)
{
    return (cholmod_dense){
        .nrow = (size_t)rows,
        .ncol = 1,
        .nzmax = (size_t)rows,
        .d = (size_t)rows,
        .x = values,
        .xtype = a->is_complex ? CHOLMOD_COMPLEX : CHOLMOD_REAL,
        .dtype = CHOLMOD_DOUBLE,
    };
}

void conjugate(const lac_host_csr *a, double *vector, int64_t rows)
{
    for (int64_t i = 0; a->is_complex && i < rows; i++)
        vector[2 * i + 1] = -vector[2 * i + 1];
}

lac_factor_status take_result(const lac_host_csr *a, cholmod_dense *result, double *x,
                              cholmod_common *common)
{
    if (!result)
        return common->status == CHOLMOD_OUT_OF_MEMORY ? LAC_FACTOR_MEMORY : LAC_FACTOR_FAILED;
    memcpy(x, result->x, (size_t)a->cols * (size_t)value_bytes(a));
    CHOLMOD_FOR(common, free_dense)(&result, common);
    return LAC_FACTOR_OK;
}
