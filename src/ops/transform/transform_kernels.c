/* Variants: both. Devices: any. */
#include "ops/transform/transform_kernels.h"

#include "formats/cursor.h"

/* The first entry of a row at or right of `column`, which may lie outside the matrix. */
INLINE idx_t first_from(csr_arrays a, int64_t row, int64_t column)
{
    if (column <= 0 || column > IDX_MAX)
        return a.offsets[row + (column > 0)];
    return lower_bound(a.columns, a.offsets[row], a.offsets[row + 1], (idx_t)column);
}

INLINE void extract_lengths(const extract_args *a, int64_t i)
{
    int64_t row = a->order ? a->order[i] : a->first_row + i;
    idx_t first = first_from(a->a, row, max64(a->first_col, row + a->first_diagonal));
    idx_t last = first_from(a->a, row, min64(a->last_col, row + a->last_diagonal + 1));
    a->sources[i] = first;
    a->offsets[i] = last > first ? last - first : 0;
}
MAP_KERNEL(extract_lengths)

INLINE void extract_entries(const extract_args *a, int64_t item)
{
    cursor_t row = cursor_on_rows(a->offsets, a->rows);
    for (int64_t k = item * a->run; k < min64((item + 1) * a->run, a->entries); k++) {
        cursor_seek(&row, k);
        int64_t source = a->sources[row.segment] + k - row.first, column = a->a.columns[source];
        a->columns[k] = (idx_t)(a->column_place ? a->column_place[column] : column - a->first_col);
        a->values[k] = a->a.values[source];
    }
}
MAP_KERNEL(extract_entries)

INLINE void scale_entries(const scale_entries_args *a, int64_t item)
{
    val_t alpha = val_of_scalar(a->alpha_at, a->alpha);
    cursor_t row = cursor_on_rows(a->a.offsets, a->rows);
    for (int64_t k = item * a->run; k < min64((item + 1) * a->run, a->entries); k++) {
        val_t value = a->a.values[k];
        if (a->left) {
            cursor_seek(&row, k);
            value = val_mul(a->left[row.segment * a->left_step], value);
        }
        if (a->right)
            value = val_mul(value, a->right[a->a.columns[k] * a->right_step]);
        a->values[k] = val_mul(alpha, value);
    }
}
MAP_KERNEL(scale_entries)

INLINE void take_diagonal(const take_diagonal_args *a, int64_t i)
{
    int64_t row = a->first_row + i, column = a->first_col + i;
    idx_t k = first_from(a->a, row, column);
    bool stored = k < a->a.offsets[row + 1] && a->a.columns[k] == column;
    a->diagonal[i] = stored ? a->a.values[k] : val_zero();
}
MAP_KERNEL(take_diagonal)

/* Unlike fmax, it keeps a NaN. */
INLINE real_t larger(real_t a, real_t b)
{
    return b > a || isnan(b) ? b : a;
}

INLINE void segment_norms(const segment_norms_args *a, int64_t i)
{
    int64_t first = a->offsets ? a->offsets[i] : i * a->run;
    int64_t last = a->offsets ? a->offsets[i + 1] : min64(first + a->run, a->entries);
    real_t norm = 0;
    for (int64_t k = first; k < last; k++) {
        real_t size = val_abs(a->values[k]);
        norm = a->kind == NORM_SUM ? norm + size : larger(norm, size);
    }
    if (a->kind == NORM_EUCLIDEAN && norm > 0 && norm <= REAL_MAX) {
        real_t squares = 0;
        for (int64_t k = first; k < last; k++) {
            val_t value = a->values[k];
            squares += val_abs2(val_make(val_re(value) / norm, val_im(value) / norm));
        }
        norm *= REAL(sqrt)(squares);
    }
    a->norms[i] = val_make(norm, 0);
}
MAP_KERNEL(segment_norms)

INLINE void gather_rows(const gather_rows_args *a, int64_t i)
{
    int64_t row = i, col = 0;
    if (a->cols > 1) {
        bool by_rows = a->y_column_step == 1;
        row = by_rows ? i / a->cols : i % a->rows;
        col = by_rows ? i % a->cols : i / a->rows;
    }
    a->y[row * a->y_row_step + col * a->y_column_step] =
        a->x[a->order[row] * a->x_row_step + col * a->x_column_step];
}
MAP_KERNEL(gather_rows)
