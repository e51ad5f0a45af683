/* Sums through cuSPARSE's csrgeam2. */
#include "gpu/cusparse/cusparse.h"
#include "ops/products/stages.h"

/* cuSPARSE names one function for each value type. They differ only in the type of their pointers.
 */
#define GEAM(type, suffix, ...)                                        \
    ((type) == LAC_F32   ? lac_cusparse.Scsrgeam2##suffix(__VA_ARGS__) \
     : (type) == LAC_F64 ? lac_cusparse.Dcsrgeam2##suffix(__VA_ARGS__) \
     : (type) == LAC_C64 ? lac_cusparse.Ccsrgeam2##suffix(__VA_ARGS__) \
                         : lac_cusparse.Zcsrgeam2##suffix(__VA_ARGS__))
#define TERM(csr, general) general, (int)(csr).entries, (csr).values, (csr).offsets, (csr).columns
#define SUM(stage, general, alpha, beta)                                                          \
    (int)(stage)->c.rows, (int)(stage)->c.cols, (const void *)(alpha), TERM((stage)->a, general), \
        (const void *)(beta), TERM((stage)->b, general), general, (stage)->c.values,              \
        (stage)->c.offsets, (stage)->c.columns

typedef struct {
    void *buffer;
} add_state;

static lac_status add_values(cusparseHandle_t handle, cusparseMatDescr_t general,
                             const lac_stage *stage, lac_scalar alpha, lac_scalar beta)
{
    const add_state *state = stage->state;
    lac_value_type type = stage->c.type;
    _Alignas(16)
        number_t factors[] = {lac_scalar_number(alpha, type), lac_scalar_number(beta, type)};
    return lac_cusparse_check(
        GEAM(type, , handle, SUM(stage, general, &factors[0], &factors[1]), state->buffer));
}

/* The columns come only with values, so this also adds once. */
static lac_status add_patterns(cusparseHandle_t handle, cusparseMatDescr_t general,
                               lac_arena *memory, lac_stage *stage)
{
    add_state *state = stage->state;
    const lac_csr *a = &stage->a, *b = &stage->b;
    _Alignas(16) number_t one = lac_number(a->type, 1, 0);
    size_t bytes = 0;
    int entries = 0;
    LAC_TRY(lac_cusparse_check(
        GEAM(a->type, _bufferSizeExt, handle, SUM(stage, general, &one, &one), &bytes)));
    state->buffer = lac_take(memory, 1, bytes);
    LAC_TRY(memory->status);
    CUSPARSE_TRY(Xcsrgeam2Nnz(handle, (int)a->rows, (int)a->cols, general, (int)a->entries,
                              a->offsets, a->columns, general, (int)b->entries, b->offsets,
                              b->columns, general, stage->c.offsets, &entries, state->buffer));
    LAC_TRY(lac_stage_allocate(memory, stage, entries));
    return add_values(handle, general, stage, lac_real(1), lac_real(1));
}

static bool has_empty_term(const lac_stage *stage)
{
    return stage->a.entries == 0 || stage->b.entries == 0;
}

static lac_status symbolic(lac_arena *memory, lac_arena *scratch, lac_stage *stage)
{
    if (has_empty_term(stage))
        return lac_merge_sum.symbolic(memory, scratch, stage);
    if (stage->c.index != LAC_I32 || stage->a.entries + stage->b.entries > INT32_MAX)
        return lac_decline("cuSPARSE adds only with 32-bit indices, and under 2³¹ entries in all");
    cusparseHandle_t handle = NULL;
    cusparseMatDescr_t general = NULL;
    LAC_TRY(lac_cusparse_handle(memory->stream, &handle));
    CUSPARSE_TRY(CreateMatDescr(&general));
    lac_status status = add_patterns(handle, general, memory, stage);
    lac_cusparse.DestroyMatDescr(general);
    return status;
}

/* cuSPARSE promises neither that a beta of 0 hides NaNs nor that a term may be the result. */
static lac_status numeric(lac_stream *stream, const lac_stage *stage, lac_scalar alpha,
                          lac_scalar beta)
{
    bool in_place = stage->c.values == stage->a.values || stage->c.values == stage->b.values;
    if (has_empty_term(stage) || in_place || alpha.at || beta.at || (beta.re == 0 && beta.im == 0))
        return lac_merge_sum.numeric(stream, stage, alpha, beta);
    cusparseHandle_t handle = NULL;
    cusparseMatDescr_t general = NULL;
    LAC_TRY(lac_cusparse_handle(stream, &handle));
    CUSPARSE_TRY(CreateMatDescr(&general));
    lac_status status = add_values(handle, general, stage, alpha, beta);
    lac_cusparse.DestroyMatDescr(general);
    return status;
}

static lac_status analyse(lac_stream *stream, lac_plan *plan)
{
    static const lac_algorithm algorithm = {sizeof(add_state), symbolic, numeric};
    return lac_stages_analyse(stream, plan, &algorithm);
}

const lac_method lac_add_cusparse =
    LAC_STAGED_METHOD(lac_add_operation, "cusparse", LAC_ON_CUDA, analyse, true);
