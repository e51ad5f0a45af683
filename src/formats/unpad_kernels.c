/* Variants: both. Devices: cpu. */
#include "formats/unpad_kernels.h"

INLINE void unpad_row(const unpad_row_args *a, int64_t row)
{
    int64_t group = row / a->height, r = row % a->height;
    int64_t first = a->offsets ? a->offsets[group] - a->base : group * a->group_length;
    int64_t last = a->offsets ? a->offsets[group + 1] - a->base : first + a->group_length;
    int64_t value = first * a->size * a->size + r * a->row_step;
    int64_t to = a->to_columns ? a->to_offsets[row] : 0;
    for (int64_t i = first + r * a->index_row_step; i < last;
         i += a->index_step, value += a->value_step) {
        int64_t left = (a->columns[i] - a->base) * a->size;
        int64_t length = left < 0 ? 0 : min64(a->size, a->cols - left);
        for (int64_t c = 0; a->to_columns && c < length; c++) {
            a->to_columns[to + c] = (idx_t)(left + c);
            a->to_values[to + c] = a->values[value + c * a->column_step];
        }
        to += length;
    }
    if (!a->to_columns)
        a->to_offsets[row] = (idx_t)to;
}
MAP_KERNEL(unpad_row)
