/* SpMM and SDDMM. */
#include "loop/loop.h"

#include <string.h>

#define LOOPS "loop/spmm.inc"
#include "loop/each_type.h"

typedef void product_loop(const bench_entrant *e, const lac_matrix_desc *sparse);

static lac_status multiply(bench_entrant *e)
{
    static product_loop *const typed[] = BY_TYPE(multiply_rows);
    lac_matrix_desc a = lac_matrix_describe(e->a);
    if (lac_dense_describe(e->x).order == LAC_ROW_MAJOR) {
        typed[a.type](e, &a);
        return LAC_OK;
    }
    int64_t size = (int64_t)lac_value_size(a.type);
    for (int64_t j = 0; j < e->count; j++)
        loop_spmv(&a, (char *)lac_dense_values(e->x) + j * a.cols * size,
                  (char *)lac_dense_values(e->y) + j * a.rows * size, e->threads);
    return LAC_OK;
}

static lac_status sample(bench_entrant *e)
{
    static product_loop *const typed[] = BY_TYPE(sample);
    lac_matrix_desc c = lac_matrix_describe(e->c);
    typed[c.type](e, &c);
    return LAC_OK;
}

BENCH_PEER(spmm, .operation = "spmm", .name = "openmp-csr-loop", .run = multiply)
BENCH_PEER(sddmm, .operation = "sddmm", .name = "openmp-csr-loop", .run = sample)
