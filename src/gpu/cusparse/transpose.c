/* The transpose through cuSPARSE's Csr2cscEx2. */
#include "gpu/cusparse/cusparse.h"
#include "ops/products/stages.h"
#include "ops/products/sum_kernels.h"

#define CSR_TO_CSC(a, c)                                                                        \
    (int)(a)->rows, (int)(a)->cols, (int)(a)->entries, (a)->values, (a)->offsets, (a)->columns, \
        (c)->values, (c)->offsets, (c)->columns, lac_cusparse_type((a)->type),                  \
        CUSPARSE_ACTION_NUMERIC, CUSPARSE_INDEX_BASE_ZERO, CUSPARSE_CSR2CSC_ALG1

typedef struct {
    void *buffer;
} transpose_state;

static lac_status transpose(lac_stream *stream, const lac_stage *stage)
{
    const transpose_state *state = stage->state;
    cusparseHandle_t handle = NULL;
    LAC_TRY(lac_cusparse_handle(stream, &handle));
    CUSPARSE_TRY(Csr2cscEx2(handle, CSR_TO_CSC(&stage->a, &stage->c), state->buffer));
    return LAC_OK;
}

static lac_status symbolic(lac_arena *memory, lac_arena *scratch, lac_stage *stage)
{
    transpose_state *state = stage->state;
    const lac_csr *a = &stage->a;
    if (a->index != LAC_I32)
        return lac_decline("cuSPARSE transposes only with 32-bit indices");
    if (((uintptr_t)a->offsets | (uintptr_t)a->columns | (uintptr_t)a->values) % 16)
        return lac_decline("cuSPARSE transposes only arrays that are aligned to 16 bytes");
    cusparseHandle_t handle = NULL;
    size_t bytes = 0;
    LAC_TRY(lac_cusparse_handle(scratch->stream, &handle));
    LAC_TRY(lac_stage_allocate(memory, stage, a->entries));
    CUSPARSE_TRY(Csr2cscEx2_bufferSize(handle, CSR_TO_CSC(a, &stage->c), &bytes));
    state->buffer = lac_take(memory, 1, bytes);
    LAC_TRY(memory->status);
    return transpose(scratch->stream, stage);
}

static lac_status numeric(lac_stream *stream, const lac_stage *stage, lac_scalar alpha,
                          lac_scalar beta)
{
    (void)alpha, (void)beta;
    const lac_csr *c = &stage->c;
    if (!stage->unchanged)
        LAC_TRY(transpose(stream, stage));
    if (stage->op != LAC_ADJOINT || !lac_value_is_complex(c->type))
        return LAC_OK;
    return LAC_LAUNCH(stream, conjugate_value, CSR_VARIANT(c), c->values, c->entries);
}

static lac_status analyse(lac_stream *stream, lac_plan *plan)
{
    static const lac_algorithm algorithm = {sizeof(transpose_state), symbolic, numeric};
    return lac_stages_analyse(stream, plan, &algorithm);
}

const lac_method lac_transpose_cusparse =
    LAC_STAGED_METHOD(lac_transpose_operation, "cusparse", LAC_ON_CUDA, analyse, true);
