/* Sparse-vector operations through cuSPARSE. */
#include "ops/sparse_vector/sparse_vector.h"

#include "gpu/cusparse/cusparse.h"
#include "ops/vector/vector.h"

typedef struct {
    cusparseHandle_t handle;
    cusparseSpVecDescr_t x;
    cusparseDnVecDescr_t y;
} operands;

#if CUSPARSE_VER_MAJOR <= 12
static lac_status dot(lac_stream *stream, const operands *on, const lac_sparse_args *args)
{
    cudaDataType type = lac_cusparse_type(args->x->type);
    bool conjugate = args->action == PAIR_CONJUGATE_DOT;
    cusparseOperation_t op = conjugate && lac_value_is_complex(args->x->type)
                                 ? CUSPARSE_OPERATION_CONJUGATE_TRANSPOSE
                                 : CUSPARSE_OPERATION_NON_TRANSPOSE;
    size_t bytes = 0;
    void *buffer = NULL;
    CUSPARSE_TRY(SetPointerMode(on->handle, CUSPARSE_POINTER_MODE_DEVICE));
    CUSPARSE_TRY(SpVV_bufferSize(on->handle, op, on->x, on->y, args->dot, type, &bytes));
    LAC_TRY(lac_alloc(stream, 1, bytes, &buffer));
    cusparseStatus_t status =
        lac_cusparse.SpVV(on->handle, op, on->x, on->y, args->dot, type, buffer);
    lac_free(stream, buffer);
    return lac_cusparse_check(status);
}

static lac_status compute(lac_stream *stream, const operands *on, const lac_sparse_args *args)
{
    if (args->dot)
        return dot(stream, on, args);
    lac_value_type type = args->x->type;
    _Alignas(16) number_t scalars[] = {lac_scalar_number(args->alpha, type),
                                       lac_scalar_number(args->beta, type)};
    if (args->action == PAIR_ROTATE)
        return lac_cusparse_check(
            lac_cusparse.Rot(on->handle, &scalars[0], &scalars[1], on->x, on->y));
    /* cuSPARSE does not promise that a beta of 0 hides NaNs in y. */
    if (args->beta.re == 0 && args->beta.im == 0)
        LAC_TRY(lac_fill(stream, args->y->values, 0, args->x->size, lac_value_size(type)));
    return lac_cusparse_check(
        lac_cusparse.Axpby(on->handle, &scalars[0], on->x, &scalars[1], on->y));
}
#else
static lac_status compute(lac_stream *stream, const operands *on, const lac_sparse_args *args)
{
    (void)stream, (void)on, (void)args;
    return lac_decline("this cuSPARSE only gathers and scatters");
}
#endif

static lac_status run(lac_stream *stream, operands *on, const lac_sparse_args *args)
{
    const lac_sparse_vector_desc *x = args->x;
    cudaDataType type = lac_cusparse_type(x->type);
    CUSPARSE_TRY(CreateSpVec(&on->x, x->size, x->entries, (void *)x->indices, x->values,
                             lac_cusparse_index(x->index),
                             x->base ? CUSPARSE_INDEX_BASE_ONE : CUSPARSE_INDEX_BASE_ZERO, type));
    CUSPARSE_TRY(CreateDnVec(&on->y, x->size, args->y->values, type));
    if (args->action == PAIR_GATHER)
        return lac_cusparse_check(lac_cusparse.Gather(on->handle, on->y, on->x));
    if (args->action == PAIR_SCATTER)
        return lac_cusparse_check(lac_cusparse.Scatter(on->handle, on->x, on->y));
    return compute(stream, on, args);
}

static lac_status execute(lac_stream *stream, lac_plan *plan, const void *arguments)
{
    const lac_sparse_args *args = arguments;
    if (args->x->entries == 0)
        return lac_sparse_vector_portable.execute(stream, plan, args);
    uintptr_t addresses =
        (uintptr_t)args->x->indices | (uintptr_t)args->x->values | (uintptr_t)args->y->values;
    if (addresses % 16 != 0 || lac_row_step(args->y) != 1 || args->alpha.at || args->beta.at)
        return lac_decline("cuSPARSE's method needs contiguous vectors aligned to 16 bytes, and "
                           "scalars on the host");
    operands on = {0};
    LAC_TRY(lac_cusparse_handle(stream, &on.handle));
    lac_status status = run(stream, &on, args);
    if (on.x)
        lac_cusparse.DestroySpVec(on.x);
    if (on.y)
        lac_cusparse.DestroyDnVec(on.y);
    return status;
}

const lac_method lac_sparse_vector_cusparse = {
    .name = "cusparse",
    .operation = &lac_sparse_vector_operation,
    .devices = LAC_ON_CUDA,
    .named_only = true,
    .execute = execute,
};
