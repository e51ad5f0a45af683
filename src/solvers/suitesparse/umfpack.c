/* LU by UMFPACK. A NULL array of imaginary parts means that they follow the real ones. */
#include "solvers/suitesparse/suitesparse.h"

#include <math.h>
#include <umfpack.h>

typedef struct {
    double control[UMFPACK_CONTROL];
    void *symbolic, *numeric;
    bool is_complex, is_wide;
} frontal_lu;

/* Calls the form of a function for real (d) or complex (z) values and the analysis's indices. */
#define UMFPACK_FOR(lu, field, name, ...)                   \
    ((lu)->is_wide ? umfpack_##field##l_##name(__VA_ARGS__) \
                   : umfpack_##field##i_##name(__VA_ARGS__))

static lac_factor_status status_of(int64_t status)
{
    if (status == UMFPACK_ERROR_out_of_memory)
        return LAC_FACTOR_MEMORY;
    if (status == UMFPACK_WARNING_singular_matrix)
        return LAC_FACTOR_SINGULAR;
    return status == UMFPACK_OK ? LAC_FACTOR_OK : LAC_FACTOR_FAILED;
}

/* UMFPACK's bounds allow for any pivots, and are often ten times too large. Where it means to
 * pivot on the diagonal, the symmetric counts are far closer. */
static void predict(const lac_host_csr *a, const double *info, lac_forecast *forecast)
{
    bool symmetric = info[UMFPACK_STRATEGY_USED] == UMFPACK_STRATEGY_SYMMETRIC;
    double bound = info[UMFPACK_PEAK_MEMORY_ESTIMATE] * info[UMFPACK_SIZE_OF_UNIT];
    forecast->flops = info[symmetric ? UMFPACK_SYMMETRIC_FLOPS : UMFPACK_FLOPS_ESTIMATE];
    forecast->entries = symmetric ? info[UMFPACK_SYMMETRIC_LUNZ]
                                  : info[UMFPACK_LNZ_ESTIMATE] + info[UMFPACK_UNZ_ESTIMATE];
    double entries = forecast->entries + (double)a->entries;
    forecast->bytes = fmin(bound, 3 * entries * value_bytes(a));
}

static lac_factor_status analyse(void *state, const lac_host_csr *a, bool thorough,
                                 lac_forecast *forecast)
{
    frontal_lu *lu = state;
    double info[UMFPACK_INFO];
    lu->is_complex = a->is_complex;
    lu->is_wide = a->is_wide;
    umfpack_dl_defaults(lu->control);
    lu->control[UMFPACK_IRSTEP] = 0; /* the library refines */
    lu->control[UMFPACK_ORDERING] = thorough ? UMFPACK_ORDERING_CHOLMOD : UMFPACK_ORDERING_AMD;
    const void *offsets = a->offsets, *columns = a->columns;
    int64_t n = a->rows, status = 0;
    if (a->is_wide && a->is_complex)
        status = umfpack_zl_symbolic(n, n, offsets, columns, a->values, NULL, &lu->symbolic,
                                     lu->control, info);
    else if (a->is_wide)
        status = umfpack_dl_symbolic(n, n, offsets, columns, a->values, &lu->symbolic, lu->control,
                                     info);
    else if (a->is_complex)
        status = umfpack_zi_symbolic((int)n, (int)n, offsets, columns, a->values, NULL,
                                     &lu->symbolic, lu->control, info);
    else
        status = umfpack_di_symbolic((int)n, (int)n, offsets, columns, a->values, &lu->symbolic,
                                     lu->control, info);
    predict(a, info, forecast);
    return status_of(status);
}

static void free_numeric(frontal_lu *lu)
{
    if (lu->is_complex)
        UMFPACK_FOR(lu, z, free_numeric, &lu->numeric);
    else
        UMFPACK_FOR(lu, d, free_numeric, &lu->numeric);
}

static lac_factor_status factor(void *state, const lac_host_csr *a)
{
    frontal_lu *lu = state;
    free_numeric(lu);
    if (lu->is_complex)
        return status_of(UMFPACK_FOR(lu, z, numeric, a->offsets, a->columns, a->values, NULL,
                                     lu->symbolic, &lu->numeric, lu->control, NULL));
    return status_of(UMFPACK_FOR(lu, d, numeric, a->offsets, a->columns, a->values, lu->symbolic,
                                 &lu->numeric, lu->control, NULL));
}

/* Without refinement, UMFPACK does not read A again. */
static lac_factor_status solve(void *state, const lac_host_csr *a, double *b, double *x)
{
    frontal_lu *lu = state;
    if (a->is_complex)
        return status_of(UMFPACK_FOR(lu, z, solve, UMFPACK_Aat, NULL, NULL, NULL, NULL, x, NULL, b,
                                     NULL, lu->numeric, lu->control, NULL));
    return status_of(UMFPACK_FOR(lu, d, solve, UMFPACK_Aat, NULL, NULL, NULL, x, b, lu->numeric,
                                 lu->control, NULL));
}

static void destroy(void *state)
{
    frontal_lu *lu = state;
    free_numeric(lu);
    if (lu->is_complex)
        UMFPACK_FOR(lu, z, free_symbolic, &lu->symbolic);
    else
        UMFPACK_FOR(lu, d, free_symbolic, &lu->symbolic);
}

const lac_factoriser lac_umfpack = {sizeof(frontal_lu), analyse, factor, solve, destroy};
