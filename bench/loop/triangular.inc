/* The loops of triangular.c for one value type. Each row stores its diagonal entry. */

static void TYPED(substitute)(const lac_matrix_desc *t, const void *in, void *out)
{
    const int32_t *offsets = t->offsets, *columns = t->columns;
    const value *values = t->values, *b = in;
    value *x = out;
    if (t->attributes.triangle == LAC_LOWER) {
        for (int64_t i = 0; i < t->rows; i++) {
            value sum = b[i];
            for (int32_t k = offsets[i]; k < offsets[i + 1] - 1; k++)
                sum -= values[k] * x[columns[k]];
            x[i] = sum / values[offsets[i + 1] - 1];
        }
        return;
    }
    for (int64_t i = t->rows - 1; i >= 0; i--) {
        value sum = b[i];
        for (int32_t k = offsets[i + 1] - 1; k > offsets[i]; k--)
            sum -= values[k] * x[columns[k]];
        x[i] = sum / values[offsets[i]];
    }
}

/* `at` holds each column's entry in the current row, or 0; `diagonals` each finished row's. */
static void TYPED(ilu0)(const lac_matrix_desc *c, int32_t *at, int32_t *diagonals)
{
    const int32_t *offsets = c->offsets, *columns = c->columns;
    value *values = (value *)c->values;
    for (int32_t i = 0; i < c->rows; i++) {
        for (int32_t k = offsets[i]; k < offsets[i + 1]; k++)
            at[columns[k]] = k + 1;
        diagonals[i] = at[i] - 1;
        for (int32_t k = offsets[i]; k < diagonals[i]; k++) {
            value l = values[k] /= values[diagonals[columns[k]]];
            for (int32_t q = diagonals[columns[k]] + 1; q < offsets[columns[k] + 1]; q++)
                if (at[columns[q]])
                    values[at[columns[q]] - 1] -= l * values[q];
        }
        for (int32_t k = offsets[i]; k < offsets[i + 1]; k++)
            at[columns[k]] = 0;
    }
}

static void TYPED(ic0)(const lac_matrix_desc *c, int32_t *at)
{
    const int32_t *offsets = c->offsets, *columns = c->columns;
    value *values = (value *)c->values;
    for (int32_t i = 0; i < c->rows; i++) {
        for (int32_t k = offsets[i]; k < offsets[i + 1]; k++) {
            int32_t diagonal = offsets[columns[k] + 1] - 1;
            value sum = values[k];
            for (int32_t q = offsets[columns[k]]; q < diagonal; q++)
                if (at[columns[q]])
                    sum -= values[at[columns[q]] - 1] * CONJUGATE(values[q]);
            values[k] = k != diagonal ? sum / values[diagonal] : (value)sqrt(creal(sum));
            at[columns[k]] = k + 1;
        }
        for (int32_t k = offsets[i]; k < offsets[i + 1]; k++)
            at[columns[k]] = 0;
    }
}

static const loops TYPED(loops) = {TYPED(substitute), TYPED(ilu0), TYPED(ic0)};
