/* M is the dense blocks on A's diagonal, each stored as its inverse. */
#include "solvers/precond/block_jacobi_kernels.h"
#include "solvers/precond/precond.h"

enum { SIZE_WITHOUT_BLOCKS = 4 };

typedef struct {
    void *inverses;
    int64_t size;
} block_jacobi;

/* The largest size for which the rows of each block share their pattern. */
static lac_status detect_size(lac_stream *stream, const lac_csr *a, void *flags, int64_t *size)
{
    LAC_TRY(LAC_LAUNCH(stream, block_detect, lac_variant(a->type, a->index), a->offsets, a->columns,
                       flags, a->rows));
    for (*size = LARGEST_DETECTED_BLOCK; *size > 1; --*size) {
        int64_t misfit = 0;
        LAC_TRY(lac_read_index(stream, a->index, flags, *size, &misfit));
        if (!misfit)
            return LAC_OK;
    }
    *size = SIZE_WITHOUT_BLOCKS;
    return LAC_OK;
}

static lac_status build(lac_stream *stream, lac_precond *m)
{
    const lac_csr *a = &m->a->view.csr;
    block_jacobi *b = m->state;
    b->size = m->options->block_size;
    if (b->size > LARGEST_BLOCK)
        return lac_fail(LAC_ERROR_ARGUMENT, "block-jacobi takes blocks of up to %d rows",
                        LARGEST_BLOCK);
    void *flags = lac_take_zeros(&m->memory, LARGEST_DETECTED_BLOCK + 1, lac_index_size(a->index));
    LAC_TRY(m->memory.status);
    if (!b->size)
        LAC_TRY(detect_size(stream, a, flags, &b->size));

    int64_t blocks = lac_ceil_div(a->rows, b->size), singular = 0;
    b->inverses = lac_take(&m->memory, blocks * b->size * b->size, lac_value_size(a->type));
    LAC_TRY(m->memory.status);
    LAC_TRY(LAC_LAUNCH(stream, block_invert, lac_variant(a->type, a->index), a->offsets, a->columns,
                       a->values, b->inverses, flags, blocks, a->rows, b->size));
    LAC_TRY(lac_read_index(stream, a->index, flags, 0, &singular));
    if (singular)
        return lac_fail(LAC_ERROR_ZERO_PIVOT,
                        "block-jacobi: the block of %" PRId64 " rows from row %" PRId64
                        " is singular",
                        lac_min(b->size, singular), a->rows - singular + 1);
    return LAC_OK;
}

static lac_status apply(lac_stream *stream, lac_precond *m, const void *r, void *z)
{
    const lac_csr *a = &m->a->view.csr;
    const block_jacobi *b = m->state;
    return LAC_LAUNCH(stream, block_multiply, lac_variant(a->type, a->index), b->inverses, r, z,
                      a->rows, b->size);
}

const lac_precond_kind lac_block_jacobi = {
    "block-jacobi", sizeof(block_jacobi), .hermitian = true, .build = build, .apply = apply,
};
