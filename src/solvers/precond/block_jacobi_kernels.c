/* Variants: both. Devices: any. */
#include "solvers/precond/block_jacobi_kernels.h"
#include "solvers/entries.h"

INLINE void block_detect(const block_detect_args *a, int64_t row)
{
    if (row == 0)
        return;
    idx_t first = a->offsets[row], length = first - a->offsets[row - 1];
    bool same = a->offsets[row + 1] - first == length;
    for (idx_t k = first; same && k < first + length; k++)
        same = a->columns[k] == a->columns[k - length];
    for (int size = 2; !same && size <= LARGEST_DETECTED_BLOCK; size++)
        if (!a->misfits[size] && row % size)
            idx_atomic_max(&a->misfits[size], 1);
}
MAP_KERNEL(block_detect)

INLINE void swap_lines(GLOBAL val_t *one, GLOBAL val_t *other, int size, int step)
{
    for (int i = 0; i < size * step; i += step) {
        val_t kept = one[i];
        one[i] = other[i];
        other[i] = kept;
    }
}

/* Gauss-Jordan elimination in place, with partial pivoting. Returns whether all is finite. */
INLINE bool invert(GLOBAL val_t *m, int size)
{
    int pivots[LARGEST_BLOCK];
    for (int j = 0; j < size; j++) {
        GLOBAL val_t *column = m + j * size;
        pivots[j] = j;
        for (int i = j + 1; i < size; i++)
            pivots[j] = val_size(column[i]) > val_size(column[pivots[j]]) ? i : pivots[j];
        swap_lines(m + j, m + pivots[j], size, size);
        val_t inverse = val_div(val_one(), column[j]);
        if (!val_is_finite(inverse))
            return false;
        column[j] = val_one();
        for (int k = 0; k < size; k++)
            m[j + k * size] = val_mul(inverse, m[j + k * size]);
        for (int i = 0; i < size; i++) {
            if (i == j)
                continue;
            val_t factor = val_neg(column[i]);
            column[i] = val_zero();
            for (int k = 0; k < size; k++)
                m[i + k * size] = val_fma(factor, m[j + k * size], m[i + k * size]);
        }
    }
    for (int j = size - 1; j >= 0; j--)
        swap_lines(m + j * size, m + pivots[j] * size, size, 1);
    return true;
}

INLINE void block_invert(const block_invert_args *a, int64_t block)
{
    int64_t size = a->size, first = block * size;
    GLOBAL val_t *m = a->inverses + first * size;
    for (int64_t i = 0; i < size; i++) {
        int64_t row = first + i;
        for (int64_t j = 0; j < size; j++)
            m[i + j * size] = row >= a->rows && i == j ? val_one() : val_zero();
        if (row >= a->rows)
            continue;
        idx_t end = a->offsets[row + 1];
        for (idx_t k = lower_bound(a->columns, a->offsets[row], end, (idx_t)first);
             k < end && a->columns[k] < first + size; k++)
            m[i + (a->columns[k] - first) * size] = a->values[k];
    }
    if (!invert(m, (int)size))
        idx_atomic_max(a->singular, (idx_t)(a->rows - first));
}
MAP_KERNEL(block_invert)

INLINE void block_multiply(const block_multiply_args *a, int64_t row)
{
    int64_t i = (idx_t)row % (idx_t)a->size, first = row - i;
    GLOBAL const val_t *inverse = a->inverses + first * a->size + i;
    val_t sum = val_zero();
    for (int64_t j = 0, end = min64(a->size, a->count - first); j < end; j++)
        sum = val_fma(inverse[j * a->size], a->r[first + j], sum);
    a->z[row] = sum;
}
MAP_KERNEL(block_multiply)
