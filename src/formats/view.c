#include "formats/view.h"

lac_status lac_view_open(lac_stream *stream, const lac_matrix *source, lac_op op, lac_view *view)
{
    const lac_matrix_desc *d = &source->desc;
    *view = (lac_view){.op = op, .memory = {.stream = stream}};
    if (!source->canonical || op != LAC_PLAIN)
        return lac_fail(LAC_ERROR_UNAVAILABLE, "only sorted CSR can be viewed");
    view->source = source;
    view->csr = (lac_csr){d->rows,
                          d->cols,
                          d->entries,
                          d->type,
                          d->index,
                          (void *)d->offsets,
                          (void *)d->columns,
                          (void *)d->values};
    return LAC_OK;
}

lac_status lac_view_refresh(lac_stream *stream, const lac_view *view)
{
    (void)stream, (void)view;
    return LAC_OK;
}

void lac_view_close(lac_stream *stream, lac_view *view)
{
    (void)stream;
    *view = (lac_view){0};
}
