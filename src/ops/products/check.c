/* Judges sparse results against the reference: the same pattern, and values within rounding. */
#include "lacuna/convert.h"
#include "ops/products/methods.h"
#include "ops/products/product_reference_kernels.h"
#include "ops/validate/judge.h"

#include <math.h>
#include <string.h>

/* What the serial reference does in some ten seconds. */
static const int64_t most_multiplications = 200000000;

typedef struct {
    lac_problem problem; /* on the host */
    lac_context *host;
    lac_matrix *operands[LAC_PLAN_MATRICES], *computed, *got, *want, *magnitudes;
    lac_dense *bounds;
} trial;

/* Copies the operands to the host as plain CSR with their ops applied, or for a transpose not. */
static lac_status fetch(trial *t, const lac_problem *problem)
{
    t->problem = *problem;
    LAC_TRY(lac_host_context(lac_context_of(problem->matrices[0]), &t->host));
    for (int i = 0; i < LAC_PLAN_MATRICES && problem->matrices[i]; i++) {
        lac_matrix *copy = NULL;
        LAC_TRY(lac_matrix_copy(t->host, problem->matrices[i], &copy));
        lac_status status = lac_matrix_convert(copy, NULL, &t->operands[i]);
        lac_release(copy);
        LAC_TRY(status);
        t->problem.matrices[i] = t->operands[i];
    }
    return LAC_OK;
}

/* Adds to `terms` the longest sum in the product of operands `left` and `right`. */
static lac_status measure(const trial *t, int left, int right, int64_t *terms)
{
    lac_stream *stream = t->host->stream;
    lac_view a = {0}, b = {0};
    int64_t longest = 0, multiplications = 0;
    lac_status status = lac_view_open(stream, t->operands[left], t->problem.ops[left], &a);
    if (!status)
        status = lac_view_open(stream, t->operands[right], t->problem.ops[right], &b);
    if (!status)
        status = LAC_LAUNCH(stream, measure_product, CSR_VARIANT(&a.csr), CSR_PATTERN(&a.csr),
                            CSR_PATTERN(&b.csr), &longest, &multiplications, 1, a.csr.rows);
    lac_view_close(stream, &a);
    lac_view_close(stream, &b);
    *terms += longest;
    if (!status && multiplications > most_multiplications)
        return lac_decline("%" PRId64 " multiplications are too many for the serial reference",
                           multiplications);
    return status;
}

/* The same operation on the magnitudes of the operands, which it overwrites. */
static lac_status find_bounds(trial *t, lac_scalar alpha, lac_scalar beta, int64_t terms)
{
    lac_stream *stream = t->host->stream;
    for (int i = 0; i < LAC_PLAN_MATRICES && t->operands[i]; i++) {
        lac_csr csr = lac_csr_of(t->operands[i]);
        LAC_TRY(LAC_LAUNCH(stream, take_magnitude, CSR_VARIANT(&csr), csr.values, csr.entries));
    }
    LAC_TRY(lac_stages_once(t->problem, "reference", lac_real(hypot(alpha.re, alpha.im)),
                            lac_real(hypot(beta.re, beta.im)), &t->magnitudes));
    lac_csr csr = lac_csr_of(t->magnitudes);
    LAC_TRY(lac_dense_allocate(t->host, csr.entries, 1, lac_real_type(csr.type), &t->bounds));
    return LAC_LAUNCH(stream, bound_rounding, CSR_VARIANT(&csr), csr.values, t->bounds->values,
                      csr.entries, terms);
}

static lac_status compare(const trial *t, lac_verdict *verdict)
{
    lac_stream *stream = t->host->stream;
    lac_csr got = lac_csr_of(t->got), want = lac_csr_of(t->want);
    bool same = got.index == want.index;
    if (same)
        LAC_TRY(lac_same_pattern(stream, &got, &want, &same));
    if (!same)
        return lac_fail(LAC_ERROR_MISMATCH,
                        "the pattern of C, with %" PRId64 " entries, is not the reference's, with "
                        "%" PRId64,
                        got.entries, want.entries);
    if (want.entries == 0)
        return LAC_OK;
    LAC_TRY(lac_judge(stream, want.type, want.entries, got.values, want.values, t->bounds->values,
                      verdict));
    int64_t entry = verdict->row, end = 0;
    LAC_TRY(lac_read_index(stream, want.index, want.columns, entry, &verdict->col));
    for (verdict->row = -1; end <= entry; verdict->row++)
        LAC_TRY(lac_read_index(stream, want.index, want.offsets, verdict->row + 2, &end));
    return lac_verdict_status(verdict, "C");
}

static lac_status judge(trial *t, const lac_problem *problem, const char *method,
                        lac_verdict *verdict)
{
    const lac_operation *operation = problem->operation;
    bool triple = operation == &lac_ptap_operation;
    bool scaled = !triple && operation != &lac_transpose_operation;
    double im = lac_value_is_complex(problem->matrices[0]->desc.type) ? -0.5 : 0;
    lac_scalar alpha = scaled ? lac_complex(1.5, im) : lac_real(1), beta = lac_real(-0.75);
    int64_t terms = 0;
    LAC_TRY(fetch(t, problem));
    if (triple || operation == &lac_spgemm_operation)
        LAC_TRY(measure(t, 0, 1, &terms));
    if (triple)
        LAC_TRY(measure(t, 2, 0, &terms));
    LAC_TRY(lac_stages_once(*problem, method, alpha, beta, &t->computed));
    LAC_TRY(lac_matrix_copy(t->host, t->computed, &t->got));
    LAC_TRY(lac_stages_once(t->problem, "reference", alpha, beta, &t->want));
    LAC_TRY(find_bounds(t, alpha, beta, terms));
    return compare(t, verdict);
}

static lac_status check(lac_problem problem, const char *method, lac_verdict *verdict)
{
    if (strcmp(method, "reference") == 0)
        return lac_decline("the others are judged by it");
    trial t = {0};
    lac_status status = judge(&t, &problem, method, verdict);
    const void *handles[] = {t.operands[0], t.operands[1], t.operands[2], t.computed, t.got,
                             t.want,        t.magnitudes,  t.bounds,      t.host};
    for (size_t i = 0; i < LAC_COUNT(handles); i++)
        lac_release(handles[i]);
    return status;
}

static bool is_square(const lac_matrix *a)
{
    return a->desc.rows == a->desc.cols;
}

lac_status lac_spgemm_check(const lac_matrix *a, const char *method, lac_verdict *verdict)
{
    return check(is_square(a) ? lac_spgemm_problem(LAC_PLAIN, LAC_PLAIN, a, a, a)
                              : lac_spgemm_problem(LAC_PLAIN, LAC_ADJOINT, a, a, NULL),
                 method, verdict);
}

lac_status lac_add_check(const lac_matrix *a, const char *method, lac_verdict *verdict)
{
    lac_op op = is_square(a) ? LAC_ADJOINT : LAC_PLAIN;
    return check(lac_add_problem(LAC_PLAIN, op, a, a), method, verdict);
}

lac_status lac_transpose_check(const lac_matrix *a, const char *method, lac_verdict *verdict)
{
    return check(lac_transpose_problem(LAC_ADJOINT, a), method, verdict);
}

/* A prolongator for `a`: row i interpolates from coarse points i / 4 and i / 4 + 1. */
static lac_status make_prolongator(lac_context *host, const lac_matrix *a, lac_matrix **p)
{
    int64_t rows = a->desc.rows, entries = 2 * rows;
    lac_dense *values = NULL;
    lac_matrix *triplets = NULL;
    int64_t *pairs = lac_host_alloc(host, entries, 2 * sizeof *pairs);
    lac_status status =
        pairs ? lac_probe(host, entries, 1, a->desc.type, 3, &values) : LAC_ERROR_MEMORY;
    for (int64_t k = 0; k < entries && !status; k++) {
        pairs[2 * k] = k / 2;
        pairs[2 * k + 1] = k / 8 + k % 2;
    }
    if (!status) {
        lac_matrix_desc desc = {.format = LAC_COO_AOS,
                                .type = a->desc.type,
                                .index = LAC_I64,
                                .rows = rows,
                                .cols = rows / 4 + 2,
                                .entries = entries,
                                .row_indices = pairs,
                                .values = values->values};
        status = lac_matrix_create(lac_context_of(a), &desc, &triplets);
    }
    if (!status)
        status = lac_matrix_convert(triplets, &(lac_convert_options){.index = a->desc.index}, p);
    lac_release(triplets);
    lac_release(values);
    lac_host_free(host, pairs);
    return status;
}

lac_status lac_ptap_check(const lac_matrix *a, const char *method, lac_verdict *verdict)
{
    if (!is_square(a))
        return lac_decline("the matrix is not square");
    lac_context *host = NULL;
    lac_matrix *p = NULL;
    lac_status status = lac_host_context(lac_context_of(a), &host);
    if (!status)
        status = make_prolongator(host, a, &p);
    if (!status)
        status = check(lac_ptap_problem(LAC_ADJOINT, a, p), method, verdict);
    lac_release(p);
    lac_release(host);
    return status;
}
