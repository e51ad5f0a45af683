/* SpMM through cuSPARSE. Blocked-ELL in f16 or bf16 runs on the tensor cores. */
#include "ops/spmm/spmm.h"

#include "gpu/cusparse/cusparse.h"
#include "gpu/kernels/spmm_kernels.h"

/* cuSPARSE mishandles more columns than this, and arrays that are not aligned to 16 bytes. */
enum { MOST_COLUMNS = 1048560 };

typedef struct {
    bool blocked;
    void *buffer;
    /* Aligned room for one X, and for its product in the type of the sums. The product goes there
     * when Y is unaligned or a scalar is on the device, and is then added to Y by a kernel. */
    lac_dense x, product;
} spmm_state;

typedef struct {
    cusparseSpMatDescr_t a;
    cusparseDnMatDescr_t x, y;
} descriptors;

static bool takes_blocks(const lac_plan *plan)
{
    const lac_matrix *matrix = plan->problem.matrices[0];
    const lac_matrix_desc *a = &matrix->desc;
    /* It may multiply a padding block, which we never do. */
    return a->format == LAC_BLOCKED_ELL && plan->problem.ops[0] == LAC_PLAIN && a->batch == 1 &&
           a->entries > 0 && matrix->survey.padding == 0 && lac_stored_whole(matrix) &&
           a->index == LAC_I32 && a->attributes.base == 0 && a->width <= a->cols &&
           !lac_value_is_complex(a->type) && (a->block_size & (a->block_size - 1)) == 0 &&
           a->rows % a->block_size == 0 && a->cols % a->block_size == 0 &&
           lac_cusparse_aligned(a->columns) && lac_cusparse_aligned(a->values);
}

/* With `bytes`, only asks for the size of the buffer. */
static lac_status call(lac_stream *stream, const lac_plan *plan, const lac_csr *csr,
                       const lac_spmm_args *args, descriptors *made, size_t *bytes)
{
    const spmm_state *state = plan->state;
    const lac_matrix_desc *a = &plan->problem.matrices[0]->desc;
    cusparseHandle_t handle = NULL;
    LAC_TRY(lac_cusparse_handle(stream, &handle));
    if (state->blocked)
        CUSPARSE_TRY(CreateBlockedEll(&made->a, a->rows, a->cols, a->block_size, a->width,
                                      (void *)a->columns, (void *)a->values, CUSPARSE_INDEX_32I,
                                      CUSPARSE_INDEX_BASE_ZERO, lac_cusparse_type(a->type)));
    else
        LAC_TRY(lac_cusparse_csr(csr, &made->a));
    LAC_TRY(lac_cusparse_dense(args->x, &made->x));
    LAC_TRY(lac_cusparse_dense(args->y, &made->y));

    lac_value_type type = lac_sum_type(a->type);
    _Alignas(16) number_t factors[] = {lac_scalar_number(args->alpha, type),
                                       lac_scalar_number(args->beta, type)};
    cusparseSpMMAlg_t algorithm = state->blocked ? CUSPARSE_SPMM_BLOCKED_ELL_ALG1
                                  : args->x->desc.order == LAC_ROW_MAJOR ? CUSPARSE_SPMM_CSR_ALG2
                                                                         : CUSPARSE_SPMM_CSR_ALG1;
    const cusparseOperation_t plain = CUSPARSE_OPERATION_NON_TRANSPOSE;
    if (bytes)
        CUSPARSE_TRY(SpMM_bufferSize(handle, plain, plain, &factors[0], made->a, made->x,
                                     &factors[1], made->y, lac_cusparse_type(type), algorithm,
                                     bytes));
    else
        CUSPARSE_TRY(SpMM(handle, plain, plain, &factors[0], made->a, made->x, &factors[1], made->y,
                          lac_cusparse_type(type), algorithm, state->buffer));
    return LAC_OK;
}

static lac_status multiply(lac_stream *stream, const lac_plan *plan, const lac_csr *csr,
                           const lac_spmm_args *args, size_t *bytes)
{
    descriptors made = {0};
    lac_status status = call(stream, plan, csr, args, &made, bytes);
    lac_cusparse_destroy(made.a, made.x, made.y);
    return status;
}

/* Room for the largest buffer that any matrix of the batch needs, by either route. */
static lac_status take_buffer(lac_stream *stream, lac_plan *plan)
{
    spmm_state *state = plan->state;
    const lac_view *view = &plan->inputs[0].view;
    lac_dense direct = {.desc = ((const lac_spmm_settings *)plan->problem.settings)->y,
                        .values = state->product.values};
    const lac_dense *outputs[] = {&state->product, &direct};
    size_t most = 0;
    for (int64_t i = 0; i < 2 * plan->problem.matrices[0]->desc.batch; i++) {
        lac_csr csr = state->blocked ? (lac_csr){0} : lac_view_member(view, i / 2);
        if (!lac_cusparse_aligned(csr.offsets) || !lac_cusparse_aligned(csr.columns) ||
            !lac_cusparse_aligned(csr.values))
            return lac_decline("cuSPARSE's SpMM needs A's arrays aligned to 16 bytes");
        size_t bytes = 0;
        if (state->blocked || csr.entries > 0)
            LAC_TRY(multiply(stream, plan, &csr,
                             &(lac_spmm_args){&state->x, outputs[i % 2], lac_real(1), lac_real(1)},
                             &bytes));
        most = bytes > most ? bytes : most;
    }
    state->buffer = lac_take(&plan->memory, 1, most);
    return plan->memory.status;
}

static lac_status analyse(lac_stream *stream, lac_plan *plan)
{
    spmm_state *state = plan->state;
    const lac_spmm_settings *settings = plan->problem.settings;
    const lac_matrix_desc *a = &plan->problem.matrices[0]->desc;
    state->blocked = takes_blocks(plan);
    if (plan->automatic && !(state->blocked && lac_is_storage_type(a->type) && a->block_size >= 16))
        return lac_decline("cuSPARSE is faster only on the tensor cores");
    if (settings->y.cols > MOST_COLUMNS)
        return lac_decline("cuSPARSE's SpMM takes at most %d columns", MOST_COLUMNS);
    if (!state->blocked)
        LAC_TRY(lac_spmm_view(stream, plan));
    if (settings->y.rows == 0 || settings->y.cols == 0)
        return LAC_OK;

    lac_dense_desc product = settings->y;
    product.type = lac_sum_type(a->type);
    product.order = LAC_ROW_MAJOR;
    state->x = lac_cusparse_staging(&plan->memory, settings->x);
    state->product = lac_cusparse_staging(&plan->memory, product);
    LAC_TRY(plan->memory.status);
    return take_buffer(stream, plan);
}

static lac_status execute_member(lac_stream *stream, lac_plan *plan, const lac_spmm_args *args,
                                 const lac_spmm_piece *piece)
{
    spmm_state *state = plan->state;
    lac_dense x = {.desc = args->x->desc, .values = (void *)piece->vectors.x};
    lac_dense y = {.desc = args->y->desc, .values = piece->vectors.y};
    x.desc.batch = y.desc.batch = 1;
    const lac_dense *input = NULL;
    LAC_TRY(lac_cusparse_stage(stream, &x, &state->x, &input));

    bool empty = !state->blocked && piece->csr.entries == 0;
    /* Its CSR kernels add partial sums into Y, which would round a 16-bit Y more than once. */
    bool exact = state->blocked || !lac_is_storage_type(y.desc.type);
    if (!empty && exact && lac_cusparse_aligned(y.values) && !args->alpha.at && !args->beta.at)
        return multiply(stream, plan, &piece->csr,
                        &(lac_spmm_args){input, &y, args->alpha, args->beta}, NULL);
    if (!empty)
        LAC_TRY(multiply(stream, plan, &piece->csr,
                         &(lac_spmm_args){input, &state->product, lac_real(1), lac_real(0)}, NULL));
    return LAC_LAUNCH(stream, spmm_join, lac_variant(x.desc.type, LAC_I64),
                      .vectors = piece->vectors, .pieces = empty ? NULL : state->product.values,
                      .count = lac_dense_count(&y), .shape = piece->shape, .rows = y.desc.rows);
}

static lac_status execute(lac_stream *stream, lac_plan *plan, const void *arguments)
{
    const lac_spmm_args *args = arguments;
    for (int64_t member = 0; member < args->y->desc.batch; member++) {
        lac_spmm_piece piece = lac_spmm_piece_at(plan, args, member);
        LAC_TRY(execute_member(stream, plan, args, &piece));
    }
    return LAC_OK;
}

const lac_method lac_spmm_cusparse = {
    .name = "cusparse",
    .operation = &lac_spmm_operation,
    .devices = LAC_ON_CUDA,
    .state_size = sizeof(spmm_state),
    .analyse = analyse,
    .execute = execute,
};
