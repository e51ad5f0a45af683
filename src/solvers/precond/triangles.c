/* Preconditioners that solve with a lower and then an upper triangle. In colour order the solves
 * have one level for each colour, which suits a GPU, at the price of more iterations. */
#include "lacuna/color.h"
#include "lacuna/transform.h"
#include "ops/factor/factor.h"
#include "ops/reorder/permutation.h"
#include "ops/trsv/trsv.h"
#include "solvers/precond/ilut.h"
#include "solvers/precond/precond.h"
#include "solvers/precond/precond_vector_kernels.h"

typedef struct {
    lac_permutation *order; /* NULL for A's own */
    void *ordered;          /* a vector in that order */
    lac_matrix *matrix;     /* A in that order, or ILUT's factors */
    lac_factor *factor;     /* or else: */
    lac_plan *lower, *upper;
    void *inverse_diagonal; /* divided out between those two, for Gauss-Seidel */
} triangles;

static const lac_matrix *matrix_of(const lac_precond *m)
{
    const triangles *t = m->state;
    return t->matrix ? t->matrix : m->a->matrix;
}

static lac_status order_by_color(lac_precond *m)
{
    triangles *t = m->state;
    LAC_TRY(lac_precond_check_diagonal(m)); /* so that a message names the row in A's own order */
    LAC_TRY(lac_reorder(m->a->matrix, LAC_ORDERING_COLOR, &t->order));
    LAC_TRY(lac_matrix_permute(m->a->matrix, t->order, t->order, &t->matrix));
    t->ordered = lac_take(&m->memory, m->a->rows, lac_value_size(m->a->type));
    return m->memory.status;
}

static lac_status gather(lac_stream *stream, const lac_precond *m, const int64_t *order,
                         const void *x, void *y)
{
    return LAC_LAUNCH(stream, precond_gather, lac_variant(m->a->type, 0), order, x, y, m->a->rows);
}

static lac_status build_ilu0(lac_stream *stream, lac_precond *m)
{
    triangles *t = m->state;
    LAC_TRY(lac_ilu0(matrix_of(m), NULL, &t->factor));
    return lac_factor_prepare(stream, t->factor);
}

/* IC(0) may meet a negative pivot in a definite A, but not once a shift has made A dominant. */
static lac_status build_ic0(lac_stream *stream, lac_precond *m)
{
    triangles *t = m->state;
    const lac_traits *traits = &m->a->traits;
    if (!traits->hermitian)
        return lac_fail(LAC_ERROR_UNAVAILABLE, "%s needs a Hermitian matrix; ilu0 takes others",
                        m->kind->name);
    lac_factor_options options = {0};
    lac_status status = lac_ic0(matrix_of(m), &options, &t->factor);
    while (status == LAC_ERROR_ZERO_PIVOT && traits->diagonal_sign > 0 && options.shift < 100) {
        options.shift = options.shift > 0 ? 4 * options.shift : 0.002;
        status = lac_ic0(matrix_of(m), &options, &t->factor);
    }
    return status ? status : lac_factor_prepare(stream, t->factor);
}

static lac_status build_ilu0_by_color(lac_stream *stream, lac_precond *m)
{
    LAC_TRY(order_by_color(m));
    return build_ilu0(stream, m);
}

static lac_status build_ic0_by_color(lac_stream *stream, lac_precond *m)
{
    LAC_TRY(order_by_color(m));
    return build_ic0(stream, m);
}

static lac_status renew_factor(lac_stream *stream, lac_precond *m)
{
    triangles *t = m->state;
    LAC_TRY(lac_factor_update(t->factor));
    return lac_factor_prepare(stream, t->factor);
}

static lac_status plan_triangles(triangles *t, bool unit_lower)
{
    LAC_TRY(lac_trsv_plan(&(lac_trsv_options){LAC_LOWER, unit_lower, .columns = 1}, t->matrix, NULL,
                          &t->lower));
    return lac_trsv_plan(&(lac_trsv_options){LAC_UPPER, .columns = 1}, t->matrix, NULL, &t->upper);
}

/* A forward and a backward sweep: M = (D + L) D⁻¹ (D + U). */
static lac_status build_gauss_seidel(lac_stream *stream, lac_precond *m)
{
    triangles *t = m->state;
    void *inverse = NULL;
    LAC_TRY(order_by_color(m));
    LAC_TRY(lac_precond_invert_diagonal(stream, m, &inverse));
    t->inverse_diagonal = lac_take(&m->memory, m->a->rows, lac_value_size(m->a->type));
    LAC_TRY(m->memory.status);
    LAC_TRY(gather(stream, m, t->order->order, inverse, t->inverse_diagonal));
    lac_free(stream, lac_arena_keep(&m->memory, inverse));
    return plan_triangles(t, false);
}

static lac_status build_ilut(lac_stream *stream, lac_precond *m)
{
    triangles *t = m->state;
    LAC_TRY(lac_ilut_factors(stream, &m->a->view.csr, m->options->drop_tolerance, m->options->fill,
                             &t->matrix));
    return plan_triangles(t, true);
}

static lac_status solve(lac_stream *stream, const lac_precond *m, const void *r, void *z)
{
    const triangles *t = m->state;
    if (t->factor)
        return lac_factor_apply(stream, t->factor, r, z);
    LAC_TRY(lac_trsv_apply(stream, t->lower, r, z));
    if (t->inverse_diagonal)
        LAC_TRY(LAC_LAUNCH(stream, precond_divide, lac_variant(m->a->type, 0), t->inverse_diagonal,
                           z, m->a->rows));
    return lac_trsv_apply(stream, t->upper, z, z);
}

static lac_status apply(lac_stream *stream, lac_precond *m, const void *r, void *z)
{
    const triangles *t = m->state;
    if (!t->order)
        return solve(stream, m, r, z);
    LAC_TRY(gather(stream, m, t->order->order, r, t->ordered));
    LAC_TRY(solve(stream, m, t->ordered, t->ordered));
    return gather(stream, m, t->order->place, t->ordered, z);
}

static void destroy(lac_stream *stream, lac_precond *m)
{
    (void)stream;
    triangles *t = m->state;
    lac_plan_free(t->lower);
    lac_plan_free(t->upper);
    lac_factor_free(t->factor);
    lac_matrix_free(t->matrix);
    lac_permutation_free(t->order);
}

#define TRIANGLES(title, ...)                                                     \
    {                                                                             \
        title, sizeof(triangles), .apply = apply, .destroy = destroy, __VA_ARGS__ \
    }

const lac_precond_kind lac_gauss_seidel =
    TRIANGLES("gauss-seidel", .hermitian = true, .build = build_gauss_seidel);
const lac_precond_kind lac_ilu0_precond =
    TRIANGLES("ilu0", .build = build_ilu0, .renew = renew_factor);
const lac_precond_kind lac_ic0_precond =
    TRIANGLES("ic0", .hermitian = true, .build = build_ic0, .renew = renew_factor);
const lac_precond_kind lac_ilu0_by_color = TRIANGLES("ilu0-color", .build = build_ilu0_by_color);
const lac_precond_kind lac_ic0_by_color =
    TRIANGLES("ic0-color", .hermitian = true, .build = build_ic0_by_color);
const lac_precond_kind lac_ilut = TRIANGLES("ilut", .build = build_ilut);
