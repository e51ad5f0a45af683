/* The benchmark's frame. An operation is one file in operations/ that ends with
 *
 *     BENCH_OPERATION(id, .name = "spmv", .pose = ..., .ours = {...}, .check = ...)
 *
 * and its peers are files in bench/ (see runner.h). */
#ifndef LAC_CLI_BENCH_BENCH_H
#define LAC_CLI_BENCH_BENCH_H

#include "cli/bench/runner.h"
#include "cli/cli.h"

typedef struct bench_operation {
    const char *name;
    const char *peers;   /* the operation that its peers register under; by default `name` */
    const char *methods; /* the library's name for it, as in lac_method_name; optional */
    const char *figure;  /* the key under which entrants' figures are reported; optional */
    int parameter;       /* for operations that share their functions */

    /* Makes the operands, the same for every entrant, in the entrant's context.
     * LAC_ERROR_UNAVAILABLE leaves the case out. */
    lac_status (*pose)(const cli_job *job, int parameter, bench_entrant *entrant);
    bench_runner ours;

    /* Optional: checks the trial's result. `first` is Lacuna's entrant, which is checked before the
     * others with both arguments the same. */
    lac_status (*check)(const bench_entrant *first, bench_entrant *entrant);

    /* Optional: the fewest bytes that one step must move. */
    double (*floor_bytes)(const bench_entrant *entrant);

    /* Optional: adds keys to the finished row. */
    void (*annotate)(const bench_entrant *entrant, json_t *row);
    struct bench_operation *next;
} bench_operation;

void bench_register_operation(bench_operation *operation);
#define BENCH_OPERATION(id, ...) \
    CLI_REGISTER(bench_operation, bench_register_operation, id, __VA_ARGS__)

/* For operations. */

/* Seeded random values, the same on every device. */
lac_status bench_random_dense(const bench_entrant *entrant, int64_t rows, int64_t cols,
                              lac_dense **dense);

/* LAC_ERROR_MISMATCH unless the two entrants' y differ by at most `tolerance` of its norm. */
lac_status bench_agree(const bench_entrant *first, const bench_entrant *entrant, double tolerance);

/* The same for the values of their c, which have one pattern. */
lac_status bench_agree_values(const bench_entrant *first, const bench_entrant *entrant,
                              double tolerance);

/* The spacing of the case's value type at 1. */
double bench_epsilon(const bench_case *subject);

/* The size of the case as CSR; and the least that its values could take, with symmetric pairs
 * stored once and constants not at all. */
double bench_csr_bytes(const bench_case *subject);
double bench_value_bytes(const bench_case *subject);

/* Between the parts of the frame. */

enum { BENCH_MOST_PEERS = 16, BENCH_MOST_ROUNDS = 99 };

typedef struct {
    cli_job *job;
    int64_t rounds;
    bool all_methods;
    double bandwidth;  /* bytes a second, measured on job->context */
    lac_context *cuda; /* where CUDA's peers run; NULL if they do not */
} bench_series;

/* A case's matrix, in the places where entrants need it. Copies are made on demand. */
typedef struct {
    bench_case subject;
    lac_matrix *csr;       /* on job->context */
    lac_matrix *formatted; /* as --format says; may be NULL */
    lac_matrix *on_cuda, *on_host;
} bench_matrix;

/* suite.c: calls `visit` for each selected case, or for the files and KIND:SIZE in `named`. A case
 * that cannot be made comes with its status. */
typedef void bench_visitor(void *user, bench_matrix *matrix, lac_status status);
lac_status bench_each_case(cli_job *job, char *const *named, bench_visitor *visit, void *user);

/* peers.c: the peers of an operation, and the context that they work in. */

void bench_open_peers(bench_series *series);
int bench_find_peers(const bench_series *series, const char *operation,
                     const bench_runner *peers[BENCH_MOST_PEERS], lac_context **context);

/* contest.c: fills in the row's results. LAC_ERROR_UNAVAILABLE if the case is left out. */
lac_status bench_contest(const bench_series *series, const bench_operation *operation,
                         bench_matrix *matrix, json_t *row);

/* measures.c */
lac_status bench_measure_bandwidth(lac_context *context, double *bytes_per_second);

/* table.c */
void bench_print_heading(FILE *stream);
void bench_print_row(FILE *stream, const json_t *row);
void bench_print_means(FILE *stream, const json_t *rows, const char *operation);

#endif
