#include "ops/reorder/permutation.h"

#include "core/call.h"
#include "core/memory.h"
#include "ops/reorder/permutation_kernels.h"

#include <string.h>

static void destroy(void *handle)
{
    lac_permutation *permutation = handle;
    lac_free(lac_stream_of(permutation), permutation->order);
}

lac_status lac_permutation_allocate(lac_context *context, int64_t size, lac_permutation **result)
{
    lac_permutation *permutation = lac_object_create(context, sizeof *permutation, destroy);
    if (!permutation)
        return LAC_ERROR_MEMORY;
    void *both = NULL;
    lac_status status = lac_alloc(context->stream, size, 2 * sizeof(int64_t), &both);
    if (status) {
        lac_release(permutation);
        return status;
    }
    permutation->size = size;
    permutation->order = both;
    permutation->place = lac_element(both, size, sizeof(int64_t));
    *result = permutation;
    return LAC_OK;
}

lac_status lac_permutation_finish(lac_status status, lac_permutation *permutation,
                                  lac_permutation **result)
{
    if (!status)
        status = LAC_LAUNCH(lac_stream_of(permutation), invert_order, 0, permutation->order,
                            permutation->place, permutation->size);
    if (status)
        lac_release(permutation);
    else
        *result = permutation;
    return status;
}

lac_status lac_check_permutation(const lac_context *context, const lac_permutation *permutation,
                                 const char *name, int64_t size)
{
    LAC_TRY(lac_check_context(context, permutation, name));
    if (permutation->size != size)
        return lac_fail(LAC_ERROR_SHAPE, "%s permutes %" PRId64 " items, but there are %" PRId64,
                        name, permutation->size, size);
    return LAC_OK;
}

static lac_status check_order(lac_context *context, int64_t size, const int64_t *order)
{
    if (size < 0)
        return lac_fail(LAC_ERROR_ARGUMENT, "the size is %" PRId64, size);
    if (size > 0)
        LAC_REQUIRE(order);
    bool *seen = lac_host_alloc(context, size, sizeof *seen);
    if (!seen)
        return LAC_ERROR_MEMORY;
    memset(seen, 0, (size_t)size * sizeof *seen);
    int64_t i = 0;
    for (; i < size && order[i] >= 0 && order[i] < size && !seen[order[i]]; i++)
        seen[order[i]] = true;
    lac_host_free(context, seen);
    if (i == size)
        return LAC_OK;
    return lac_fail(LAC_ERROR_INPUT, "order[%" PRId64 "] is %" PRId64 ", which %s", i, order[i],
                    order[i] >= 0 && order[i] < size ? "occurs twice" : "is out of range");
}

static lac_status create(lac_context *context, int64_t size, const int64_t *order,
                         lac_permutation **result)
{
    LAC_TRY(check_order(context, size, order));
    lac_permutation *permutation = NULL;
    LAC_TRY(lac_permutation_allocate(context, size, &permutation));
    lac_status status = lac_upload(context->stream, permutation->order, order, size, sizeof *order);
    return lac_permutation_finish(status, permutation, result);
}

lac_status lac_permutation_create(lac_context *context, int64_t size, const int64_t *order,
                                  lac_permutation **permutation)
{
    LAC_REQUIRE(permutation);
    *permutation = NULL;
    return LAC_CALL(context, create(context, size, order, permutation));
}

static lac_status invert(const lac_permutation *source, lac_permutation **result)
{
    lac_permutation *inverse = NULL;
    LAC_TRY(lac_permutation_allocate(lac_context_of(source), source->size, &inverse));
    lac_status status = lac_copy(lac_stream_of(source), inverse->order, source->place, source->size,
                                 sizeof(int64_t));
    return lac_permutation_finish(status, inverse, result);
}

lac_status lac_permutation_invert(const lac_permutation *permutation, lac_permutation **inverse)
{
    LAC_REQUIRE(inverse);
    *inverse = NULL;
    return LAC_CALL(permutation, invert(permutation, inverse));
}

int64_t lac_permutation_size(const lac_permutation *permutation)
{
    return permutation ? permutation->size : 0;
}

const int64_t *lac_permutation_order(const lac_permutation *permutation)
{
    return permutation ? permutation->order : NULL;
}

lac_status lac_permutation_get(const lac_permutation *permutation, int64_t *host_order)
{
    if (lac_permutation_size(permutation) > 0)
        LAC_REQUIRE(host_order);
    return LAC_CALL(permutation,
                    lac_download(lac_stream_of(permutation), host_order, permutation->order,
                                 permutation->size, sizeof *host_order));
}

void lac_permutation_free(lac_permutation *permutation)
{
    lac_release(permutation);
}
