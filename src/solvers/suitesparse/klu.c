/* LU by KLU: block triangular form, then a left-looking factorisation of each block. */
#include "solvers/suitesparse/suitesparse.h"

#include <klu.h>
#include <string.h>

typedef struct {
    klu_common common;
    klu_symbolic *symbolic;
    klu_numeric *numeric;
} sparse_lu;

static lac_factor_status status_of(const sparse_lu *lu)
{
    if (lu->common.status == KLU_OUT_OF_MEMORY || lu->common.status == KLU_TOO_LARGE)
        return LAC_FACTOR_MEMORY;
    if (lu->common.status == KLU_SINGULAR)
        return LAC_FACTOR_SINGULAR;
    return lu->common.status == KLU_OK ? LAC_FACTOR_OK : LAC_FACTOR_FAILED;
}

static lac_factor_status analyse(void *state, const lac_host_csr *a, bool thorough,
                                 lac_forecast *forecast)
{
    sparse_lu *lu = state;
    (void)thorough;
    klu_defaults(&lu->common);
    lu->symbolic = klu_analyze((int)a->rows, a->offsets, a->columns, &lu->common);
    if (!lu->symbolic)
        return status_of(lu);
    forecast->flops = real_flops(a, lu->symbolic->est_flops);
    forecast->entries = lu->symbolic->lnz + lu->symbolic->unz;
    forecast->bytes = 2 * (forecast->entries + (double)lu->symbolic->nz) * (value_bytes(a) + 8);
    return LAC_FACTOR_OK;
}

/* Old pivots may be unstable for new values, so it always pivots anew. */
static lac_factor_status factor(void *state, const lac_host_csr *a)
{
    sparse_lu *lu = state;
    if (lu->symbolic->structural_rank < a->rows)
        return LAC_FACTOR_SINGULAR;
    klu_free_numeric(&lu->numeric, &lu->common);
    lu->numeric = (a->is_complex ? klu_z_factor : klu_factor)(a->offsets, a->columns, a->values,
                                                              lu->symbolic, &lu->common);
    return status_of(lu);
}

static lac_factor_status solve(void *state, const lac_host_csr *a, double *b, double *x)
{
    sparse_lu *lu = state;
    memcpy(x, b, (size_t)a->rows * (size_t)value_bytes(a));
    if (a->is_complex)
        klu_z_tsolve(lu->symbolic, lu->numeric, (int)a->rows, 1, x, false, &lu->common);
    else
        klu_tsolve(lu->symbolic, lu->numeric, (int)a->rows, 1, x, &lu->common);
    return status_of(lu);
}

/* The real function frees complex factors too. */
static void destroy(void *state)
{
    sparse_lu *lu = state;
    klu_free_numeric(&lu->numeric, &lu->common);
    klu_free_symbolic(&lu->symbolic, &lu->common);
}

const lac_factoriser lac_klu = {sizeof(sparse_lu), analyse, factor, solve, destroy};
