#include "core/kernel.h"

#include <string.h>

static const struct {
    const char *name;
    size_t size;
} value_types[] = {
    [LAC_VALUE_AUTO] = {"auto", 0}, [LAC_F32] = {"f32", 4},    [LAC_F64] = {"f64", 8},
    [LAC_C64] = {"c64", 8},         [LAC_C128] = {"c128", 16}, [LAC_F16] = {"f16", 2},
    [LAC_BF16] = {"bf16", 2},
};

size_t lac_value_size(lac_value_type type)
{
    return (size_t)type < LAC_COUNT(value_types) ? value_types[type].size : 0;
}

const char *lac_value_name(lac_value_type type)
{
    return (size_t)type < LAC_COUNT(value_types) ? value_types[type].name : "unknown";
}

bool lac_value_is_complex(lac_value_type type)
{
    return type == LAC_C64 || type == LAC_C128;
}

size_t lac_index_size(lac_index_type index)
{
    return index == LAC_I32 ? 4 : index == LAC_I64 ? 8 : 0;
}

number_t lac_number(lac_value_type type, double re, double im)
{
    number_t number = {{0, 0}};
    if (lac_real_type(type) != LAC_F64)
        memcpy(&number, (float[]){(float)re, (float)im}, 2 * sizeof(float));
    else
        memcpy(&number, (double[]){re, im}, 2 * sizeof(double));
    return number;
}
