#include "core/memory.h"
#include "ops/vector/vector.h"
#include "ops/vector/vector_kernels.h"

lac_status lac_strided_axpby(lac_stream *stream, lac_value_type type, int64_t count,
                             lac_scalar alpha, const void *x, int64_t x_step, lac_scalar beta,
                             void *y, int64_t y_step)
{
    return LAC_LAUNCH(stream, vector_axpby, lac_variant(type, 0), x, y, lac_scalar_address(alpha),
                      lac_scalar_address(beta), count, x_step, y_step,
                      lac_scalar_number(alpha, type), lac_scalar_number(beta, type));
}

lac_status lac_array_axpby(lac_stream *stream, lac_value_type type, int64_t count, lac_scalar alpha,
                           const void *x, lac_scalar beta, void *y)
{
    return lac_strided_axpby(stream, type, count, alpha, x, 1, beta, y, 1);
}

lac_status lac_array_dot(lac_stream *stream, lac_value_type type, int64_t count, const void *x,
                         const void *y, void *result)
{
    return LAC_LAUNCH(stream, vector_dot, lac_variant(type, 0), x, y, result, count, 1, 1);
}

lac_status lac_array_norm(lac_stream *stream, lac_value_type type, int64_t count, const void *x,
                          void *result)
{
    return LAC_LAUNCH(stream, vector_norm, lac_variant(type, 0), x, NULL, result, count, 1, 1);
}

lac_status lac_read_scalar(lac_stream *stream, lac_value_type type, const void *value,
                           lac_scalar *scalar)
{
    union {
        double wide[2];
        float narrow[2];
    } parts = {{0, 0}};
    LAC_TRY(lac_download(stream, &parts, value, 1, lac_value_size(type)));
    *scalar = lac_real_type(type) == LAC_F64 ? lac_complex(parts.wide[0], parts.wide[1])
                                             : lac_complex(parts.narrow[0], parts.narrow[1]);
    return LAC_OK;
}
