/* M⁻¹ = p(D⁻¹A) D⁻¹, from a few steps of the Chebyshev iteration: products and no inner products.
 * It suits matrices whose eigenvalues lie near the positive real axis. */
#include "ops/vector/vector.h"
#include "solvers/precond/precond.h"
#include "solvers/precond/precond_vector_kernels.h"

#include <math.h>

enum {
    STEPS = 3, /* odd, so that M stays definite if the largest eigenvalue is underestimated */
    POWER_STEPS = 10,
    SPREAD = 20, /* the most by which the ends of the damped range differ */
};

typedef struct {
    void *inverse, *q, *d;
    double lowest, largest; /* the eigenvalues of D⁻¹A that are damped evenly */
} chebyshev;

static lac_status step(lac_stream *stream, const lac_precond *m, bool first, double keep,
                       double gain, const void *r, void *z)
{
    const chebyshev *c = m->state;
    lac_value_type type = m->a->type;
    return LAC_LAUNCH(stream, chebyshev_step, lac_variant(type, 0), c->inverse, r, c->q, c->d, z,
                      m->a->rows, first, lac_number(type, keep, 0), lac_number(type, gain, 0));
}

/* The power method, with a margin, but no more than Gershgorin's bound. Where the diagonal
 * dominates, the eigenvalues lie about evenly around 1. */
static lac_status estimate_range(lac_stream *stream, lac_precond *m)
{
    const lac_system *a = m->a;
    chebyshev *c = m->state;
    double norm = 0;
    LAC_TRY(LAC_LAUNCH(stream, precond_noise, lac_variant(a->type, 0), c->d, a->rows));
    LAC_TRY(lac_system_norm(stream, a, c->d, a->rows, &norm));
    for (int i = 0; i < POWER_STEPS && norm > 0; i++) {
        LAC_TRY(lac_system_apply(stream, a, LAC_PLAIN, c->d, c->q));
        LAC_TRY(step(stream, m, true, 0, 1 / norm, c->q, c->d));
        LAC_TRY(lac_system_norm(stream, a, c->d, a->rows, &norm));
    }
    c->largest = fmax(1.001, fmin(1.15 * norm, a->traits.row_ratio));
    c->lowest = fmax(c->largest / SPREAD, 2 - fmin(c->largest, fmax(1.001, norm)));
    return LAC_OK;
}

static lac_status build(lac_stream *stream, lac_precond *m)
{
    chebyshev *c = m->state;
    LAC_TRY(lac_precond_invert_diagonal(stream, m, &c->inverse));
    c->q = lac_take(&m->memory, m->a->rows, lac_value_size(m->a->type));
    c->d = lac_take(&m->memory, m->a->rows, lac_value_size(m->a->type));
    LAC_TRY(m->memory.status);
    return estimate_range(stream, m);
}

static lac_status apply(lac_stream *stream, lac_precond *m, const void *r, void *z)
{
    const chebyshev *c = m->state;
    double centre = (c->lowest + c->largest) / 2, radius = c->largest - centre;
    double rho = radius / centre;
    LAC_TRY(step(stream, m, true, 0, 1 / centre, r, z));
    for (int i = 1; i < STEPS; i++) {
        double next = 1 / (2 * centre / radius - rho);
        LAC_TRY(lac_system_apply(stream, m->a, LAC_PLAIN, z, c->q));
        LAC_TRY(step(stream, m, false, next * rho, 2 * next / radius, r, z));
        rho = next;
    }
    return LAC_OK;
}

const lac_precond_kind lac_chebyshev = {
    "chebyshev", sizeof(chebyshev), .hermitian = true, .build = build, .apply = apply,
};
