#include "solvers/direct/direct.h"

#include "core/library.h"

#include <math.h>
#include <string.h>

#define QUOTE(name) #name
#define NAME_OF(macro) QUOTE(macro)

static const lac_direct_table *table;
static const lac_symbol symbols[] = {{NAME_OF(LAC_DIRECT_TABLE), &table}};
static lac_library module = {.file = "liblacuna_direct.so", .symbols = symbols, .count = 1};

/* Equilibration leaves alone the side whose scaling would change which solution is the least. LU
 * scales the columns by itself, and Cholesky only needs a negative definite A negated. */
typedef enum { BY_SIGN, BY_ROWS, BY_COLUMNS } scaling;

static const struct {
    const char *name, *library;
    scaling scaling;
} kinds[] = {
    [LAC_CHOLESKY] = {"cholesky", "cholmod", BY_SIGN},
    [LAC_LU_SPARSE] = {"lu", "klu", BY_ROWS},
    [LAC_LU_FRONTAL] = {"lu", "umfpack", BY_ROWS},
    [LAC_QR] = {"qr", "spqr", BY_COLUMNS},
    [LAC_LQ] = {"lq", "spqr", BY_ROWS},
};

const char *lac_factorisation_name(lac_factorisation kind)
{
    return kinds[kind].name;
}

const char *lac_factorisation_library(lac_factorisation kind)
{
    return kinds[kind].library;
}

static int parts_of(const lac_system *a)
{
    return lac_value_is_complex(a->type) ? 2 : 1;
}

/* Widens `count` 4-byte numbers at the start of an array to 8 bytes each, in place. */
static void widen(void *array, int64_t count, bool integers)
{
    for (int64_t i = count - 1; i >= 0; i--) {
        union {
            int32_t integer;
            float real;
        } narrow;
        memcpy(&narrow, lac_element(array, i, 4), 4);
        int64_t integer = narrow.integer;
        double real = narrow.real;
        memcpy(lac_element(array, i, 8), integers ? (void *)&integer : (void *)&real, 8);
    }
}

static lac_status fetch_indices(lac_stream *stream, const lac_csr *csr, int64_t *to,
                                const void *from, int64_t count)
{
    LAC_TRY(lac_download(stream, to, from, count, lac_index_size(csr->index)));
    if (csr->index == LAC_I32)
        widen(to, count, true);
    return LAC_OK;
}

static void widen_values(const lac_system *a, double *values, int64_t count)
{
    if (lac_real_type(a->type) == LAC_F32)
        widen(values, count * parts_of(a), false);
}

static lac_status fetch_pattern(lac_stream *stream, lac_direct *direct, const lac_system *a)
{
    const lac_context *context = direct->context = a->context;
    const lac_csr *csr = &a->view.csr;
    size_t size = (size_t)parts_of(a) * sizeof(double);
    lac_host_csr *host = &direct->a;
    *host = (lac_host_csr){a->rows, a->cols, .is_complex = parts_of(a) == 2};
    if (!(host->offsets = lac_host_alloc(context, a->rows + 1, sizeof(int64_t))) ||
        !(host->columns = lac_host_alloc(context, csr->entries, sizeof(int64_t))) ||
        !(host->values = lac_host_alloc(context, csr->entries, size)) ||
        !(direct->snapshot = lac_host_alloc(context, csr->entries, lac_value_size(a->type))) ||
        !(direct->scales = lac_host_alloc(context, lac_max(a->rows, a->cols), sizeof(double))) ||
        !(direct->b = lac_host_alloc(context, a->rows, size)) ||
        !(direct->x = lac_host_alloc(context, a->cols, size)))
        return LAC_ERROR_MEMORY;
    LAC_TRY(fetch_indices(stream, csr, host->offsets, csr->offsets, a->rows + 1));
    return fetch_indices(stream, csr, host->columns, csr->columns, csr->entries);
}

/* Brings the largest entry of each row or column near 1, by a power of two. */
static void equilibrate(const lac_host_csr *a, scaling side, double *scales)
{
    int parts = a->is_complex ? 2 : 1;
    int64_t count = side == BY_ROWS ? a->rows : a->cols;
    memset(scales, 0, (size_t)count * sizeof *scales);
    for (int64_t row = 0; row < a->rows; row++) {
        for (int64_t k = parts * a->offsets[row]; k < parts * a->offsets[row + 1]; k++) {
            double *largest = &scales[side == BY_ROWS ? row : a->columns[k >> a->is_complex]];
            *largest = fabs(a->values[k]) > *largest ? fabs(a->values[k]) : *largest;
        }
    }
    for (int64_t i = 0; i < count; i++)
        scales[i] = scales[i] >= DBL_MIN ? ldexp(1, -ilogb(scales[i])) : 1;
    for (int64_t row = 0; row < a->rows; row++)
        for (int64_t k = parts * a->offsets[row]; k < parts * a->offsets[row + 1]; k++)
            a->values[k] *= scales[side == BY_ROWS ? row : a->columns[k >> a->is_complex]];
}

static void negate(double *values, int64_t count)
{
    for (int64_t i = 0; i < count; i++)
        values[i] = -values[i];
}

static lac_status fetch_values(lac_stream *stream, lac_direct *direct, const lac_system *a,
                               lac_factorisation kind)
{
    const lac_csr *csr = &a->view.csr;
    size_t size = lac_value_size(a->type);
    LAC_TRY(lac_download(stream, direct->snapshot, csr->values, csr->entries, size));
    memcpy(direct->a.values, direct->snapshot, (size_t)csr->entries * size);
    widen_values(a, direct->a.values, csr->entries);
    direct->negated = kinds[kind].scaling == BY_SIGN && a->traits.diagonal_sign < 0;
    if (direct->negated)
        negate(direct->a.values, csr->entries * parts_of(a));
    if (kinds[kind].scaling != BY_SIGN)
        equilibrate(&direct->a, kinds[kind].scaling, direct->scales);
    return LAC_OK;
}

static lac_status status_of(lac_factor_status status, lac_factorisation kind)
{
    switch (status) {
    case LAC_FACTOR_OK:
        return LAC_OK;
    case LAC_FACTOR_SINGULAR:
        return lac_fail(LAC_ERROR_ZERO_PIVOT, "A is %s",
                        kind == LAC_CHOLESKY ? "not positive definite" : "singular");
    case LAC_FACTOR_MEMORY:
        return lac_fail(LAC_ERROR_MEMORY, "out of memory in %s", kinds[kind].library);
    default:
        return lac_fail(LAC_ERROR_DEVICE, "%s failed", kinds[kind].library);
    }
}

static lac_status analyse(lac_stream *stream, lac_direct *direct, const lac_system *a,
                          lac_factorisation kind, bool thorough)
{
    const lac_factoriser *factoriser = table->factorisers[kind];
    lac_direct_drop(direct, kind);
    if (!direct->context)
        LAC_TRY(fetch_pattern(stream, direct, a));
    LAC_TRY(fetch_values(stream, direct, a, kind));
    void *state = direct->states[kind] = lac_host_alloc(a->context, 1, factoriser->state_size);
    if (!state)
        return LAC_ERROR_MEMORY;
    memset(state, 0, factoriser->state_size);
    return status_of(factoriser->analyse(state, &direct->a, thorough, &direct->forecasts[kind]),
                     kind);
}

lac_status lac_direct_analyse(lac_stream *stream, lac_direct *direct, const lac_system *a,
                              lac_factorisation kind, bool thorough, lac_forecast *forecast)
{
    if (lac_library_load(&module))
        return lac_fail(LAC_ERROR_UNAVAILABLE,
                        "direct solves need Lacuna's SuiteSparse module, which is missing (%s)",
                        lac_last_error());
    lac_status status =
        direct->states[kind] && !thorough ? LAC_OK : analyse(stream, direct, a, kind, thorough);
    *forecast = direct->forecasts[kind];
    if (status)
        lac_direct_free(direct);
    return status;
}

bool lac_direct_fits(const lac_forecast *forecast)
{
    enum { TRIFLE = 16 << 20 }; /* bytes that are not worth asking the system about */
    return forecast->bytes < TRIFLE || forecast->bytes < (double)lac_host_memory_available();
}

lac_status lac_direct_factor(lac_stream *stream, lac_direct *direct, const lac_system *a,
                             lac_factorisation kind)
{
    lac_status status = fetch_values(stream, direct, a, kind);
    if (!status)
        status =
            status_of(table->factorisers[kind]->factor(direct->states[kind], &direct->a), kind);
    if (status)
        lac_direct_drop(direct, kind);
    return status;
}

lac_status lac_direct_outdated(lac_stream *stream, const lac_direct *direct, const lac_system *a,
                               bool *outdated)
{
    const lac_csr *csr = &a->view.csr;
    size_t size = lac_value_size(a->type);
    void *current = lac_host_alloc(a->context, csr->entries, size);
    lac_status status =
        current ? lac_download(stream, current, csr->values, csr->entries, size) : LAC_ERROR_MEMORY;
    if (!status)
        *outdated = memcmp(current, direct->snapshot, (size_t)csr->entries * size) != 0;
    lac_host_free(a->context, current);
    return status;
}

static void scale(const lac_direct *direct, double *vector, int64_t count)
{
    for (int64_t i = 0; i < count << direct->a.is_complex; i++)
        vector[i] *= direct->scales[i >> direct->a.is_complex];
}

lac_status lac_direct_solve(lac_stream *stream, lac_direct *direct, const lac_system *a,
                            lac_factorisation kind, const void *b, void *x)
{
    LAC_TRY(lac_download(stream, direct->b, b, a->rows, lac_value_size(a->type)));
    widen_values(a, direct->b, a->rows);
    if (direct->negated)
        negate(direct->b, a->rows * parts_of(a));
    if (kinds[kind].scaling == BY_ROWS)
        scale(direct, direct->b, a->rows);
    LAC_TRY(status_of(
        table->factorisers[kind]->solve(direct->states[kind], &direct->a, direct->b, direct->x),
        kind));
    if (kinds[kind].scaling == BY_COLUMNS)
        scale(direct, direct->x, a->cols);
    if (lac_real_type(a->type) == LAC_F32) {
        for (int64_t i = 0; i < a->cols * parts_of(a); i++) {
            float narrow = (float)direct->x[i];
            memcpy(lac_element(direct->x, i, sizeof narrow), &narrow, sizeof narrow);
        }
    }
    return lac_upload(stream, x, direct->x, a->cols, lac_value_size(a->type));
}

void lac_direct_drop(lac_direct *direct, lac_factorisation kind)
{
    if (!direct->states[kind])
        return;
    table->factorisers[kind]->destroy(direct->states[kind]);
    lac_host_free(direct->context, direct->states[kind]);
    direct->states[kind] = NULL;
}

void lac_direct_free(lac_direct *direct)
{
    if (!direct->context)
        return;
    for (int kind = 0; kind < LAC_FACTORISATIONS; kind++)
        lac_direct_drop(direct, (lac_factorisation)kind);
    void *arrays[] = {direct->a.offsets, direct->a.columns, direct->a.values, direct->snapshot,
                      direct->scales,    direct->b,         direct->x};
    for (size_t i = 0; i < LAC_COUNT(arrays); i++)
        lac_host_free(direct->context, arrays[i]);
    *direct = (lac_direct){0};
}
