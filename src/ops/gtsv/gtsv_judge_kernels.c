/* Variants: both. Devices: cpu. */
#include "ops/gtsv/gtsv_judge_kernels.h"

INLINE void gtsv_bands(const gtsv_bands_args *args, int64_t row)
{
    csr_arrays a = args->a;
    idx_t last = a.offsets[row + 1];
    for (idx_t k = lower_bound(a.columns, a.offsets[row], last, (idx_t)row - 1);
         k < last && a.columns[k] <= row + 1; k++)
        args->bands[(a.columns[k] - row + 1) * args->rows + row] = a.values[k];
}
MAP_KERNEL(gtsv_bands)

/* Pivoting moves errors between rows, so the bound is normwise. A row can be passed over as a pivot
 * many times and gathers an error each time, of either sign. */
INLINE void gtsv_judge(const gtsv_judge_args *args)
{
    int64_t rows = args->rows;
    double norm = 0, largest = 0;
    for (int64_t i = 0; i < rows; i++) {
        double sum = 0;
        args->product[i] = val_zero();
        for (int64_t j = max64(i - 1, 0); j < min64(i + 2, rows); j++) {
            val_t value = args->bands[(j - i + 1) * rows + i];
            args->product[i] = val_fma(value, args->x[j], args->product[i]);
            sum += val_abs(value);
        }
        norm = fmax(norm, sum);
        largest = fmax(largest, val_abs(args->x[i]));
    }
    for (int64_t i = 0; i < rows; i++)
        args->bounds[i] = (real_t)((32 + sqrt((double)rows)) * REAL_EPSILON *
                                   (norm * largest + val_abs(args->b[i])));
}
SERIAL_KERNEL(gtsv_judge)
