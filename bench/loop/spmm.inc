/* The loops of spmm.c for one value type; see each_type.h. */

static void TYPED(multiply_rows)(const bench_entrant *e, const lac_matrix_desc *a)
{
    const value *x = lac_dense_values(e->x), *values = a->values;
    value *y = lac_dense_values(e->y);
    int64_t n = e->count;
    bool wide = a->index == LAC_I64;
#pragma omp parallel for num_threads(e->threads) if (a->entries * n > LOOP_GRAIN)
    for (int64_t row = 0; row < a->rows; row++) {
        value *restrict sums = y + row * n;
        memset(sums, 0, (size_t)n * sizeof(value));
        for (int64_t k = loop_index(a->offsets, row, wide);
             k < loop_index(a->offsets, row + 1, wide); k++)
            for (int64_t j = 0, first = loop_index(a->columns, k, wide) * n; j < n; j++)
                sums[j] += values[k] * x[first + j];
    }
}

static void TYPED(sample)(const bench_entrant *e, const lac_matrix_desc *c)
{
    const value *x = lac_dense_values(e->x), *y = lac_dense_values(e->y);
    int64_t n = e->count;
    bool wide = c->index == LAC_I64;
#pragma omp parallel for num_threads(e->threads) if (c->entries * n > LOOP_GRAIN)
    for (int64_t row = 0; row < c->rows; row++)
        for (int64_t k = loop_index(c->offsets, row, wide);
             k < loop_index(c->offsets, row + 1, wide); k++) {
            int64_t first = loop_index(c->columns, k, wide) * n;
            value sum = 0;
#pragma omp simd reduction(+ : sum)
            for (int64_t j = 0; j < n; j++)
                sum += y[row * n + j] * x[first + j];
            ((value *)c->values)[k] = sum;
        }
}
