#include "io/host.h"

lac_status lac_context_on_host(lac_context *context, lac_context **host)
{
    if (!lac_on_cpu(context))
        return lac_host_context(context, host);
    *host = lac_retain(context);
    return LAC_OK;
}

lac_status lac_matrix_on_host(const lac_matrix *matrix, lac_matrix **host)
{
    if (lac_on_cpu(matrix)) {
        *host = lac_retain(matrix);
        return LAC_OK;
    }
    lac_context *context = NULL;
    LAC_TRY(lac_host_context(lac_context_of(matrix), &context));
    lac_status status = lac_matrix_copy(context, matrix, host);
    lac_context_free(context);
    return status;
}
