/* What the tests of streams, events, graphs and kernels share. */
#ifndef LAC_TESTS_RUNTIME_FIXTURES_H
#define LAC_TESTS_RUNTIME_FIXTURES_H

#include "support/sample.h"

#include <string.h>

static inline bool on(const char *backend)
{
    return strncmp(test_device, backend, strlen(backend)) == 0;
}

/* An f64 vector whose elements are all `value`. */
static inline lac_dense *filled(lac_context *context, int64_t n, double value)
{
    lac_dense *x = NULL;
    OK(lac_dense_create(context, n, 1, LAC_F64, &x));
    OK(lac_dense_fill(x, lac_real(value)));
    return x;
}

static inline double *fetch(const lac_dense *x)
{
    double *values = test_alloc(lac_dense_describe(x).rows, sizeof *values);
    OK(lac_dense_get(x, values));
    return values;
}

#define EXPECT_ALL(x, value) expect_all(x, value, __LINE__)
static inline void expect_all(const lac_dense *x, double value, int line)
{
    const double *values = fetch(x);
    for (int64_t i = 0, n = lac_dense_describe(x).rows; i < n; i++)
        EXPECT(values[i] == value, "line %d: element %ld is %g, not %g", line, i, values[i], value);
}

/* `value` times the identity. */
static inline lac_matrix *scaled_identity(lac_context *context, int64_t n, double value)
{
    sample a = {n, n, n, test_alloc(n + 1, 8), NULL, test_alloc(n, sizeof(double complex))};
    a.columns = a.offsets;
    for (int64_t i = 0; i < n; i++) {
        a.offsets[i + 1] = i + 1;
        a.values[i] = value;
    }
    return sample_matrix(context, a, test_variants[0]);
}

static inline lac_graph_exec *end_and_instantiate(void)
{
    lac_graph *graph = NULL;
    lac_graph_exec *exec = NULL;
    OK(lac_capture_end(test_context, &graph));
    OK(lac_graph_instantiate(graph, &exec));
    lac_graph_free(graph);
    return exec;
}

static inline void add_on_host(void *const *args, const int64_t items[3])
{
    (void)items;
    const double *factor = args[1], *x = args[2];
    double *y = args[3];
    for (int64_t i = 0; i < *(const int64_t *)args[0]; i++)
        y[i] += *factor * x[i];
}

/* The kernel add(n, factor, x, y), which does y += factor x. */
static inline lac_status make_add(lac_context *context, lac_kernel **kernel)
{
    if (strcmp(lac_context_device(context), "cpu") == 0)
        return lac_kernel_from_function(context, add_on_host, kernel);
    lac_program *program = NULL;
    lac_status status = lac_program_from_source(
        context,
        "LAC_KERNEL void add(LAC_INT64 n, double factor, LAC_GLOBAL const double *x,\n"
        "                    LAC_GLOBAL double *y)\n"
        "{ if (LAC_ITEM < n) y[LAC_ITEM] += factor * x[LAC_ITEM]; }",
        &program);
    if (!status)
        status = lac_kernel_create(program, "add", kernel);
    lac_program_free(program);
    return status;
}

static inline lac_kernel_params add_params(lac_kernel *add, double factor, const lac_dense *x,
                                           lac_dense *y)
{
    int64_t n = lac_dense_describe(y).rows;
    return (lac_kernel_params){
        .kernel = add,
        .items = {n},
        .args = {lac_arg_i64(n), lac_arg_f64(factor), lac_arg_input(x), lac_arg_output(y)}};
}

#endif
