/* The baseline where there is no other: plain OpenMP loops over CSR. */
#ifndef LAC_BENCH_LOOP_LOOP_H
#define LAC_BENCH_LOOP_LOOP_H

#include "cli/bench/runner.h"

/* Below this many items, starting threads costs more than it saves. */
enum { LOOP_GRAIN = 10000 };

/* array[position], for the indices of a matrix. */
static inline int64_t loop_index(const void *array, int64_t position, bool wide)
{
    return wide ? ((const int64_t *)array)[position] : ((const int32_t *)array)[position];
}

/* y = A x */
void loop_spmv(const lac_matrix_desc *a, const void *x, void *y, int threads);

#endif
