/* SpMV on the arrays of the ELL and block formats. Variants: both. Devices: any. */
#include "ops/spmv/stored_kernels.h"

/* ELL and Sliced-ELL. */
INLINE void stored_slices(const stored_args *a, int64_t row)
{
    int64_t slice = row / a->height;
    int64_t first = a->a.offsets ? a->a.offsets[slice] - a->base : 0;
    int64_t last = a->a.offsets ? a->a.offsets[slice + 1] - a->base : a->height * a->width;
    val_t sum = val_zero();
    for (int64_t k = first + row % a->height; k < last; k += a->height) {
        idx_t column = a->a.columns[k] - a->base;
        val_t value = a->a.values[k], x = column >= 0 ? a->vectors.x[column] : val_zero();
        sum = val_fma(column >= 0 ? value : val_zero(), x, sum);
    }
    store_row(output_of(a->vectors, a->factors), row, sum);
}
MAP_KERNEL(stored_slices)

/* BSR; and Blocked-ELL, which has no offsets. */
INLINE void stored_blocks(const stored_args *a, int64_t row)
{
    int64_t b = a->height, block_row = row / b, step = a->column_major ? b : 1;
    int64_t first = a->a.offsets ? a->a.offsets[block_row] - a->base : block_row * (a->width / b);
    int64_t last = a->a.offsets ? a->a.offsets[block_row + 1] - a->base : first + a->width / b;
    int64_t place =
        a->a.offsets ? first * b * b + row % b * (a->column_major ? 1 : b) : row * a->width;
    val_t sum = val_zero();
    for (int64_t block = first; block < last; block++, place += a->a.offsets ? b * b : b) {
        int64_t column = ((int64_t)a->a.columns[block] - a->base) * b;
        for (int64_t j = 0; column >= 0 && j < min64(b, a->cols - column); j++)
            sum = val_fma(a->a.values[place + j * step], a->vectors.x[column + j], sum);
    }
    store_row(output_of(a->vectors, a->factors), row, sum);
}
MAP_KERNEL(stored_blocks)
