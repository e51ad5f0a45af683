/* SuiteSparse:GraphBLAS. It owns its arrays, so it takes no part where values change in place. */
#include "cli/bench/runner.h"

#include <GraphBLAS.h>
#include <stdlib.h>
#include <string.h>

#define GRB_TRY(call) CLI_TRY(check(call))

typedef struct {
    GrB_Type type;
    GrB_Semiring plus_times;
    GrB_BinaryOp plus;
    GrB_Matrix a, b, c, x, y;
} state;

static lac_status check(GrB_Info info)
{
    return info == GrB_SUCCESS ? LAC_OK : cli_fail(LAC_ERROR_DEVICE, "GraphBLAS: status %d", info);
}

/* From malloc, for GraphBLAS to take over. It refuses NULL. */
static void *duplicate(const void *array, size_t bytes)
{
    void *copy = malloc(bytes + 1);
    return copy ? memcpy(copy, array, bytes) : NULL;
}

static lac_status pack_sparse(const state *s, const lac_matrix *matrix, GrB_Matrix *packed)
{
    lac_matrix *wide = NULL;
    CLI_TRY(lac_matrix_convert(matrix, &(lac_convert_options){.index = LAC_I64}, &wide));
    lac_matrix_desc a = lac_matrix_describe(wide);
    size_t offset_bytes = 8 * (size_t)(a.rows + 1), column_bytes = 8 * (size_t)a.entries;
    size_t value_bytes = (size_t)a.entries * lac_value_size(a.type);
    GrB_Index *offsets = duplicate(a.offsets, offset_bytes),
              *columns = duplicate(a.columns, column_bytes);
    void *values = duplicate(a.values, value_bytes);
    lac_matrix_free(wide);
    GrB_Info info = GrB_Matrix_new(packed, s->type, (GrB_Index)a.rows, (GrB_Index)a.cols);
    if (!info)
        info = GxB_Matrix_pack_CSR(*packed, &offsets, &columns, &values, offset_bytes, column_bytes,
                                   value_bytes, false, false, NULL);
    free(offsets);
    free(columns);
    free(values);
    return check(info);
}

static size_t bytes_of(lac_dense_desc x)
{
    return (size_t)(x.rows * x.cols) * lac_value_size(x.type);
}

static bool by_rows(lac_dense_desc x)
{
    return x.order == LAC_ROW_MAJOR;
}

static lac_status pack_dense(const state *s, const lac_dense *dense, GrB_Matrix *packed)
{
    lac_dense_desc x = lac_dense_describe(dense);
    GRB_TRY(GrB_Matrix_new(packed, s->type, (GrB_Index)x.rows, (GrB_Index)x.cols));
    GRB_TRY(GrB_Matrix_set_INT32(*packed, by_rows(x) ? GrB_ROWMAJOR : GrB_COLMAJOR,
                                 GrB_STORAGE_ORIENTATION_HINT));
    void *values = duplicate(lac_dense_values(dense), bytes_of(x));
    GrB_Info info = (by_rows(x) ? GxB_Matrix_pack_FullR : GxB_Matrix_pack_FullC)(
        *packed, &values, bytes_of(x), false, NULL);
    free(values);
    return check(info);
}

static lac_status open_matrices(bench_entrant *e)
{
    static bool started;
    if (e->in_place)
        return LAC_ERROR_UNAVAILABLE;
    if (!started)
        GRB_TRY(GrB_init(GrB_NONBLOCKING));
    started = true;
    GRB_TRY(GrB_Global_set_INT32(GrB_GLOBAL, e->threads, (GrB_Field)GxB_GLOBAL_NTHREADS));
    const state typed[] = {
        [LAC_F32] = {.type = GrB_FP32, GrB_PLUS_TIMES_SEMIRING_FP32, GrB_PLUS_FP32},
        [LAC_F64] = {.type = GrB_FP64, GrB_PLUS_TIMES_SEMIRING_FP64, GrB_PLUS_FP64},
        [LAC_C64] = {.type = GxB_FC32, GxB_PLUS_TIMES_FC32, GxB_PLUS_FC32},
        [LAC_C128] = {.type = GxB_FC64, GxB_PLUS_TIMES_FC64, GxB_PLUS_FC64},
    };
    state *s = e->state;
    *s = typed[e->subject->type];
    CLI_TRY(pack_sparse(s, e->a, &s->a));
    return e->b ? pack_sparse(s, e->b, &s->b) : LAC_OK;
}

static lac_status open_product(bench_entrant *e)
{
    state *s = e->state;
    CLI_TRY(open_matrices(e));
    CLI_TRY(pack_dense(s, e->x, &s->x));
    return pack_dense(s, e->y, &s->y);
}

/* y += op(A) x into a full y is GraphBLAS's fastest product. It is spared the zeroing of y. */
static lac_status accumulate(bench_entrant *e)
{
    const state *s = e->state;
    GRB_TRY(GrB_mxm(s->y, NULL, s->plus, s->plus_times, s->a, s->x, e->op ? GrB_DESC_T0 : NULL));
    return check(GrB_Matrix_wait(s->y, GrB_MATERIALIZE));
}

static lac_status collect_dense(bench_entrant *e)
{
    state *s = e->state;
    void *values = NULL;
    GrB_Index bytes = 0;
    GRB_TRY((by_rows(lac_dense_describe(e->y)) ? GxB_Matrix_unpack_FullR : GxB_Matrix_unpack_FullC)(
        s->y, &values, &bytes, NULL, NULL));
    lac_status status = lac_dense_set(e->y, values);
    free(values);
    GrB_Matrix_free(&s->y);
    return status ? status : pack_dense(s, e->y, &s->y);
}

/* A B, or Aᵀ. The wait sorts the rows. */
static lac_status make_matrix(bench_entrant *e)
{
    state *s = e->state;
    GrB_Index rows = (GrB_Index)e->subject->rows, cols = (GrB_Index)e->subject->cols;
    GrB_Matrix_free(&s->c);
    GRB_TRY(GrB_Matrix_new(&s->c, s->type, e->op ? cols : rows, rows));
    GRB_TRY(e->op ? GrB_transpose(s->c, NULL, NULL, s->a, NULL)
                  : GrB_mxm(s->c, NULL, NULL, s->plus_times, s->a, s->b ? s->b : s->a, NULL));
    return check(GrB_Matrix_wait(s->c, GrB_MATERIALIZE));
}

/* The rows of Aᵀ are A as CSC. */
static lac_status collect_matrix(bench_entrant *e)
{
    const state *s = e->state;
    const bench_case *a = e->subject;
    GrB_Index *offsets = NULL, *indices = NULL, bytes[3];
    void *values = NULL;
    GRB_TRY(GxB_Matrix_unpack_CSR(s->c, &offsets, &indices, &values, bytes, bytes + 1, bytes + 2,
                                  NULL, NULL, NULL));
    lac_matrix_desc c = {.format = e->op ? LAC_CSC : LAC_CSR,
                         .type = a->type,
                         .index = LAC_I64,
                         .rows = a->rows,
                         .cols = e->op ? a->cols : a->rows,
                         .offsets = offsets,
                         .columns = indices,
                         .row_indices = indices,
                         .values = values};
    c.entries = (int64_t)offsets[c.cols];
    lac_matrix *wide = NULL;
    lac_status status = lac_matrix_wrap(e->context, &c, &wide);
    if (!status) {
        lac_matrix_free(e->c);
        status = lac_matrix_convert(
            wide, &(lac_convert_options){.format = c.format, .index = a->index}, &e->c);
    }
    lac_matrix_free(wide);
    free(offsets);
    free(indices);
    free(values);
    return status;
}

static void release(bench_entrant *e)
{
    state *s = e->state;
    GrB_Matrix *const matrices[] = {&s->a, &s->b, &s->c, &s->x, &s->y};
    for (int i = 0; i < 5; i++)
        if (*matrices[i])
            GrB_Matrix_free(matrices[i]);
}

#define PEER(id, ...)                                                                  \
    BENCH_PEER(id, .operation = #id, .name = "graphblas", .state_size = sizeof(state), \
               .release = release, __VA_ARGS__)

PEER(spmv, .prepare = open_product, .run = accumulate, .collect = collect_dense)
PEER(spmm, .prepare = open_product, .run = accumulate, .collect = collect_dense)
PEER(spgemm, .prepare = open_matrices, .run = make_matrix, .collect = collect_matrix)
PEER(transpose, .prepare = open_matrices, .run = make_matrix, .collect = collect_matrix)
