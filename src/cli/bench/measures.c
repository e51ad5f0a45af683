/* Operands, comparisons and sizes that operations share, and the device's bandwidth. */
#include "cli/bench/bench.h"

#include <float.h>
#include <math.h>
#include <string.h>

lac_status bench_random_dense(const bench_entrant *entrant, int64_t rows, int64_t cols,
                              lac_dense **dense)
{
    CLI_TRY(lac_dense_create(entrant->context, rows, cols, entrant->subject->type, dense));
    return lac_dense_randomize(*dense, 0);
}

static lac_status relative_distance(const lac_dense *expected, lac_dense *copy, double *distance)
{
    double norm = 0;
    CLI_TRY(lac_norm(expected, &norm));
    CLI_TRY(lac_axpy(lac_real(-1), expected, copy));
    CLI_TRY(lac_norm(copy, distance));
    if (*distance != 0)
        *distance /= norm;
    return LAC_OK;
}

/* `context` is that of `expected`. */
static lac_status agree(lac_context *context, const lac_dense *expected, const lac_dense *got,
                        double tolerance)
{
    lac_dense_desc desc = lac_dense_describe(expected);
    lac_dense *copy = NULL;
    double distance = 0;
    CLI_TRY(lac_dense_create_as(context, &desc, &copy));
    lac_status status = lac_dense_assign(copy, got);
    if (!status)
        status = relative_distance(expected, copy, &distance);
    lac_dense_free(copy);
    if (!status && !(distance <= tolerance))
        return cli_fail(LAC_ERROR_MISMATCH, "the results differ by %.1e of their norm, past %.1e",
                        distance, tolerance);
    return status;
}

lac_status bench_agree(const bench_entrant *first, const bench_entrant *entrant, double tolerance)
{
    return agree(first->context, first->y, entrant->y, tolerance);
}

static lac_status wrap_values(const bench_entrant *entrant, lac_dense **values)
{
    lac_matrix_desc c = lac_matrix_describe(entrant->c);
    return lac_dense_wrap(entrant->context, c.entries, 1, c.type, (void *)c.values, values);
}

lac_status bench_agree_values(const bench_entrant *first, const bench_entrant *entrant,
                              double tolerance)
{
    lac_dense *expected = NULL, *got = NULL;
    lac_status status = wrap_values(first, &expected);
    if (!status)
        status = wrap_values(entrant, &got);
    if (!status)
        status = agree(first->context, expected, got, tolerance);
    lac_dense_free(expected);
    lac_dense_free(got);
    return status;
}

double bench_epsilon(const bench_case *subject)
{
    return subject->type == LAC_F32 || subject->type == LAC_C64 ? FLT_EPSILON : DBL_EPSILON;
}

double bench_csr_bytes(const bench_case *subject)
{
    double index = (double)lac_index_size(subject->index);
    return (double)subject->entries * (index + (double)lac_value_size(subject->type)) +
           (double)(subject->rows + 1) * index;
}

double bench_value_bytes(const bench_case *subject)
{
    int64_t diagonal = subject->full_diagonal ? subject->rows : 0;
    int64_t values = subject->symmetric ? (subject->entries + diagonal) / 2 : subject->entries;
    return subject->constant ? 0 : (double)values * (double)lac_value_size(subject->type);
}

/* The faster of y += x, which moves three vectors, and xᵀy, which reads two. */
static lac_status time_streams(lac_context *context, lac_dense *x, lac_dense *y, lac_dense *sum,
                               double *best)
{
    enum { ROUNDS = 6, REPEATS = 2 };
    double bytes = (double)lac_dense_describe(x).rows * sizeof(float);
    CLI_TRY(lac_dense_fill(x, lac_real(1)));
    double deadline = cli_now() + 1;
    for (int round = 0; round < ROUNDS && (round == 0 || cli_now() < deadline); round++) {
        bool writes = round % 2 == 0;
        CLI_TRY(lac_context_wait(context));
        double start = cli_now();
        for (int i = 0; i < REPEATS; i++)
            CLI_TRY(writes ? lac_axpy(lac_real(1), x, y) : lac_dot_into(x, y, sum));
        CLI_TRY(lac_context_wait(context));
        *best = fmax(*best, REPEATS * (writes ? 3 : 2) * bytes / (cli_now() - start));
    }
    return LAC_OK;
}

lac_status bench_measure_bandwidth(lac_context *context, double *bytes_per_second)
{
    /* Far past any cache; on CUDA also long enough to hide the wait at the end. */
    int64_t length = strncmp(lac_context_device(context), "cuda", 4) == 0 ? 1 << 27 : 1 << 26;
    lac_dense *x = NULL, *y = NULL, *sum = NULL;
    *bytes_per_second = 0;
    lac_status status = lac_dense_create(context, length, 1, LAC_F32, &x);
    if (!status)
        status = lac_dense_create(context, length, 1, LAC_F32, &y);
    if (!status)
        status = lac_dense_create(context, 1, 1, LAC_F32, &sum);
    if (!status)
        status = time_streams(context, x, y, sum, bytes_per_second);
    lac_dense_free(x);
    lac_dense_free(y);
    lac_dense_free(sum);
    return status;
}
