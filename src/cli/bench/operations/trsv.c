/* T y = x, where T is `b`: sorted CSR that stores only the triangle that its attributes name, with
 * its diagonal. x and y have `count` columns, column-major. T is A's lower triangle, or the U of
 * its ILU(0). */
#include "cli/bench/bench.h"

#include <math.h>

enum { MOST_VALIDATED_ENTRIES = 5000000, MANY_COLUMNS = 16 };
enum { LOWER, OF_ILU, MANY };

static lac_status take_triangle(const lac_matrix *a, lac_triangle triangle, lac_matrix **result)
{
    lac_convert_options options = {.attributes = {.kind = LAC_TRIANGULAR, .triangle = triangle}};
    return lac_matrix_convert(a, &options, result);
}

static lac_status take_factor(bench_entrant *e)
{
    lac_factor *factor = NULL;
    lac_status status = lac_ilu0(e->a, NULL, &factor);
    if (!status)
        status = take_triangle(lac_factor_matrix(factor), LAC_UPPER, &e->b);
    lac_factor_free(factor);
    return status == LAC_ERROR_ZERO_PIVOT ? LAC_ERROR_UNAVAILABLE : status;
}

static lac_status pose(const cli_job *job, int kind, bench_entrant *e)
{
    (void)job;
    const bench_case *a = e->subject;
    if (!a->full_diagonal || (kind == OF_ILU && !a->path))
        return LAC_ERROR_UNAVAILABLE;
    e->count = kind == MANY ? MANY_COLUMNS : 1;
    CLI_TRY(kind == OF_ILU ? take_factor(e) : take_triangle(e->a, LAC_LOWER, &e->b));
    CLI_TRY(bench_random_dense(e, a->rows, e->count, &e->x));
    return lac_dense_create(e->context, a->rows, e->count, a->type, &e->y);
}

static lac_trsv_options system_of(const bench_entrant *e)
{
    return (lac_trsv_options){lac_matrix_attributes(e->b).triangle, .columns = e->count};
}

static lac_status prepare(bench_entrant *e)
{
    lac_trsv_options system = system_of(e);
    return lac_trsv_plan(&system, e->b, &(lac_plan_options){.method = e->method}, &e->plan);
}

static lac_status run(bench_entrant *e)
{
    return lac_trsv_execute(e->plan, lac_real(1), e->x, e->y);
}

static lac_status check(const bench_entrant *first, bench_entrant *e)
{
    if (e->subject->entries * e->count > MOST_VALIDATED_ENTRIES)
        return e == first ? LAC_OK : bench_agree(first, e, sqrt(bench_epsilon(e->subject)));
    lac_trsv_options system = system_of(e);
    return lac_validate_trsv(&system, lac_real(1), e->b, e->x, e->y, NULL);
}

static double floor_bytes(const bench_entrant *e)
{
    const bench_case *a = e->subject;
    double values = a->constant ? 0 : (double)lac_matrix_describe(e->b).entries;
    return (values + 2 * (double)(a->rows * e->count)) * (double)lac_value_size(a->type);
}

#define TRSV(id, kind, ...)                                                                  \
    BENCH_OPERATION(id, .peers = "trsv", .methods = "trsv", .parameter = kind, .pose = pose, \
                    .ours = {.prepare = prepare, .run = run}, .check = check,                \
                    .floor_bytes = floor_bytes, __VA_ARGS__)

TRSV(trsv, LOWER, .name = "trsv")
TRSV(trsv_ilu, OF_ILU, .name = "trsv-ilu")
TRSV(trsv_many, MANY, .name = "trsv-many")
