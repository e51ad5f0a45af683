/* LU by UMFPACK. A NULL array of imaginary parts means that they follow the real ones. */
#include "solvers/suitesparse/suitesparse.h"

#include <math.h>
#include <umfpack.h>

typedef struct {
    double control[UMFPACK_CONTROL];
    void *symbolic, *numeric;
    bool is_complex;
} frontal_lu;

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
    double entries = forecast->entries + (double)a->offsets[a->rows];
    forecast->bytes = fmin(bound, 3 * entries * value_bytes(a));
}

static lac_factor_status analyse(void *state, const lac_host_csr *a, bool thorough,
                                 lac_forecast *forecast)
{
    frontal_lu *lu = state;
    double info[UMFPACK_INFO];
    lu->is_complex = a->is_complex;
    umfpack_dl_defaults(lu->control);
    lu->control[UMFPACK_IRSTEP] = 0; /* the library refines */
    lu->control[UMFPACK_ORDERING] = thorough ? UMFPACK_ORDERING_CHOLMOD : UMFPACK_ORDERING_AMD;
    int64_t status = a->is_complex
                         ? umfpack_zl_symbolic(a->rows, a->cols, a->offsets, a->columns, a->values,
                                               NULL, &lu->symbolic, lu->control, info)
                         : umfpack_dl_symbolic(a->rows, a->cols, a->offsets, a->columns, a->values,
                                               &lu->symbolic, lu->control, info);
    predict(a, info, forecast);
    return status_of(status);
}

static void free_numeric(frontal_lu *lu)
{
    (lu->is_complex ? umfpack_zl_free_numeric : umfpack_dl_free_numeric)(&lu->numeric);
}

static lac_factor_status factor(void *state, const lac_host_csr *a)
{
    frontal_lu *lu = state;
    free_numeric(lu);
    return status_of(a->is_complex
                         ? umfpack_zl_numeric(a->offsets, a->columns, a->values, NULL, lu->symbolic,
                                              &lu->numeric, lu->control, NULL)
                         : umfpack_dl_numeric(a->offsets, a->columns, a->values, lu->symbolic,
                                              &lu->numeric, lu->control, NULL));
}

static lac_factor_status solve(void *state, const lac_host_csr *a, double *b, double *x)
{
    frontal_lu *lu = state;
    return status_of(a->is_complex
                         ? umfpack_zl_solve(UMFPACK_Aat, a->offsets, a->columns, a->values, NULL, x,
                                            NULL, b, NULL, lu->numeric, lu->control, NULL)
                         : umfpack_dl_solve(UMFPACK_Aat, a->offsets, a->columns, a->values, x, b,
                                            lu->numeric, lu->control, NULL));
}

static void destroy(void *state)
{
    frontal_lu *lu = state;
    free_numeric(lu);
    (lu->is_complex ? umfpack_zl_free_symbolic : umfpack_dl_free_symbolic)(&lu->symbolic);
}

const lac_factoriser lac_umfpack = {sizeof(frontal_lu), analyse, factor, solve, destroy};
