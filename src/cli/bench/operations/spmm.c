/* Products with dense matrices of `count` columns. SpMM is y = A x, in either order. SDDMM is
 * c = y xᵀ on A's pattern, with both row-major. */
#include "cli/bench/bench.h"

enum { BY_COLUMN = 1 << 16 }; /* added to the number of columns */
enum { MOST_VALIDATED_PRODUCTS = 5000000 };

/* Every entrant has its own dense operands, so the largest problems are left out. */
static const double MOST_GPU_BYTES = 6.5e9, MOST_CPU_BYTES = 1.6e9;

static double dense_bytes(const bench_entrant *e)
{
    const bench_case *a = e->subject;
    return (double)(a->rows + a->cols) * (double)e->count * (double)lac_value_size(a->type);
}

static lac_status pose(const cli_job *job, int shape, bench_entrant *e)
{
    const bench_case *a = e->subject;
    e->count = shape % BY_COLUMN;
    if (dense_bytes(e) > (job->context == job->host ? MOST_CPU_BYTES : MOST_GPU_BYTES))
        return cli_fail(LAC_ERROR_UNAVAILABLE, "the dense operands of %s are too large", a->name);
    lac_dense_desc desc = {.rows = a->cols,
                           .cols = e->count,
                           .type = a->type,
                           .order = shape & BY_COLUMN ? LAC_COLUMN_MAJOR : LAC_ROW_MAJOR};
    CLI_TRY(lac_dense_create_as(e->context, &desc, &e->x));
    CLI_TRY(lac_dense_randomize(e->x, 0));
    desc.rows = a->rows;
    return lac_dense_create_as(e->context, &desc, &e->y);
}

static lac_status prepare(bench_entrant *e)
{
    return lac_spmm_plan(LAC_PLAIN, e->a, e->x, e->y, &(lac_plan_options){.method = e->method},
                         &e->plan);
}

static lac_status run(bench_entrant *e)
{
    return lac_spmm_execute(e->plan, lac_real(1), e->x, lac_real(0), e->y);
}

static lac_status check(const bench_entrant *first, bench_entrant *e)
{
    if (e != first)
        return bench_agree(first, e, 2000 * bench_epsilon(e->subject));
    if (e->subject->entries * e->count > MOST_VALIDATED_PRODUCTS)
        return LAC_OK;
    return lac_validate_spmv(LAC_PLAIN, lac_real(1), e->a, e->x, lac_real(0), NULL, e->y, NULL);
}

static double floor_bytes(const bench_entrant *e)
{
    return dense_bytes(e) + bench_value_bytes(e->subject);
}

#define SPMM(id, label, shape)                                                                 \
    BENCH_OPERATION(id, .name = label, .peers = "spmm", .methods = "spmm", .parameter = shape, \
                    .pose = pose, .ours = {.prepare = prepare, .run = run}, .check = check,    \
                    .floor_bytes = floor_bytes)

SPMM(row_2, "spmm-2", 2)
SPMM(row_8, "spmm", 8)
SPMM(row_32, "spmm-32", 32)
SPMM(row_128, "spmm-128", 128)
SPMM(column_2, "spmm-2-col", 2 + BY_COLUMN)
SPMM(column_8, "spmm-col", 8 + BY_COLUMN)
SPMM(column_32, "spmm-32-col", 32 + BY_COLUMN)
SPMM(column_128, "spmm-128-col", 128 + BY_COLUMN)

static lac_status pose_sampled(const cli_job *job, int columns, bench_entrant *e)
{
    CLI_TRY(pose(job, columns, e));
    CLI_TRY(lac_dense_randomize(e->y, 1));
    return lac_matrix_convert(e->a, NULL, &e->c);
}

static lac_status prepare_sampled(bench_entrant *e)
{
    return lac_sddmm_plan(LAC_PLAIN, LAC_TRANSPOSE, e->y, e->x, e->c,
                          &(lac_plan_options){.method = e->method}, &e->plan);
}

static lac_status run_sampled(bench_entrant *e)
{
    return lac_sddmm_execute(e->plan, lac_real(1), e->y, e->x, lac_real(0));
}

static lac_status check_sampled(const bench_entrant *first, bench_entrant *e)
{
    return e == first ? LAC_OK : bench_agree_values(first, e, 100 * bench_epsilon(e->subject));
}

static double floor_sampled(const bench_entrant *e)
{
    return dense_bytes(e) + (double)e->subject->entries * (double)lac_value_size(e->subject->type);
}

#define SDDMM(id, label, columns)                                                                  \
    BENCH_OPERATION(id, .name = label, .peers = "sddmm", .methods = "sddmm", .parameter = columns, \
                    .pose = pose_sampled,                                                          \
                    .ours = {.prepare = prepare_sampled, .run = run_sampled},                      \
                    .check = check_sampled, .floor_bytes = floor_sampled)

SDDMM(sampled_32, "sddmm", 32)
SDDMM(sampled_128, "sddmm-128", 128)
