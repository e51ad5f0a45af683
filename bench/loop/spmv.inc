/* The loops of spmv.c for one value type; see each_type.h. */

static inline void TYPED(multiply_row)(const lac_matrix_desc *a, const value *x, value *y,
                                       int64_t row, bool wide)
{
    const value *values = a->values;
    value sum = 0;
    for (int64_t k = loop_index(a->offsets, row, wide); k < loop_index(a->offsets, row + 1, wide);
         k++)
        sum += values[k] * x[loop_index(a->columns, k, wide)];
    y[row] = sum;
}

static void TYPED(multiply)(const lac_matrix_desc *a, const void *x, void *y, int threads)
{
#pragma omp parallel for num_threads(threads) if (a->entries > LOOP_GRAIN)
    for (int64_t row = 0; row < a->rows; row++)
        if (a->index == LAC_I64)
            TYPED(multiply_row)(a, x, y, row, true);
        else
            TYPED(multiply_row)(a, x, y, row, false);
}

/* Rows would race for y, so this one is serial. */
static void TYPED(scatter)(const lac_matrix_desc *a, const void *x, void *y)
{
    const value *values = a->values;
    bool wide = a->index == LAC_I64;
    memset(y, 0, (size_t)a->cols * sizeof(value));
    for (int64_t row = 0; row < a->rows; row++) {
        value factor = ((const value *)x)[row];
        int64_t last = loop_index(a->offsets, row + 1, wide);
        for (int64_t k = loop_index(a->offsets, row, wide); k < last; k++)
            ((value *)y)[loop_index(a->columns, k, wide)] += values[k] * factor;
    }
}

static void TYPED(invert_diagonal)(const lac_matrix_desc *a, void *inverse)
{
    bool wide = a->index == LAC_I64;
    for (int64_t row = 0; row < a->rows; row++)
        for (int64_t k = loop_index(a->offsets, row, wide);
             k < loop_index(a->offsets, row + 1, wide); k++)
            if (loop_index(a->columns, k, wide) == row)
                ((value *)inverse)[row] = 1 / ((const value *)a->values)[k];
}

static lac_status TYPED(product)(krylov *k, void *x, void *y)
{
    TYPED(multiply)(&k->a, x, y, k->threads);
    return LAC_OK;
}

static lac_status TYPED(jacobi)(krylov *k, const void *x, void *y)
{
#pragma omp parallel for simd num_threads(k->threads) if (parallel : k->a.rows > LOOP_GRAIN)
    for (int64_t i = 0; i < k->a.rows; i++)
        ((value *)y)[i] = ((const value *)k->inverse_diagonal)[i] * ((const value *)x)[i];
    return LAC_OK;
}

static lac_status TYPED(dot)(krylov *k, const void *x, const void *y, int s)
{
    value sum = 0;
#pragma omp parallel for simd reduction(+ : sum) num_threads(k->threads) if (parallel : k->a.rows > LOOP_GRAIN)
    for (int64_t i = 0; i < k->a.rows; i++)
        sum += CONJUGATE(((const value *)x)[i]) * ((const value *)y)[i];
    memcpy(&k->scalars[s], &sum, sizeof sum);
    return LAC_OK;
}

static void TYPED(combine)(krylov *k, int a, const value *x, int b, value *y)
{
    value alpha, beta;
    memcpy(&alpha, &k->scalars[a], sizeof alpha);
    memcpy(&beta, &k->scalars[b], sizeof beta);
#pragma omp parallel for simd num_threads(k->threads) if (parallel : k->a.rows > LOOP_GRAIN)
    for (int64_t i = 0; i < k->a.rows; i++)
        y[i] = alpha * x[i] + beta * y[i];
}

static lac_status TYPED(axpy)(krylov *k, int s, const void *x, void *y)
{
    TYPED(combine)(k, s, x, ONE, y);
    return LAC_OK;
}

static lac_status TYPED(xpay)(krylov *k, int s, const void *x, void *y)
{
    TYPED(combine)(k, ONE, x, s, y);
    return LAC_OK;
}

static const loops TYPED(loops) = {
    TYPED(multiply),
    TYPED(scatter),
    TYPED(invert_diagonal),
    {TYPED(product), TYPED(jacobi), copy, TYPED(dot), TYPED(axpy), TYPED(xpay), krylov_quotient},
};
