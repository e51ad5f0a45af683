/* Work on patterns that takes one pass. Variants: index. Devices: any. */
#include "ops/products/row_pattern_kernels.h"

INLINE idx_t row_shift(csr_pattern b, int64_t row)
{
    idx_t first = b.offsets[row], length = b.offsets[row + 1] - first;
    if (row == 0 || length == 0 || first - b.offsets[row - 1] != length)
        return UNLIKE;
    idx_t shift = b.columns[first] - b.columns[first - length], differs = 0;
    for (idx_t p = first + 1; p < first + length; p++)
        differs |= (b.columns[p] - b.columns[p - length]) ^ shift;
    return differs ? UNLIKE : shift;
}

INLINE void find_shifts(const find_shifts_args *args, int64_t row)
{
    args->shifts[row] = row_shift(args->b, row);
}
MAP_KERNEL(find_shifts)

#ifdef LAC_CPU_CODE
/* Every column stores its word, so that no branch depends on the columns. */
INLINE idx_t pack_columns(const pack_row_args *args, idx_t first, idx_t last)
{
    idx_t at = first - 1, word = -1;
    uint32_t mask = 0;
    for (idx_t p = first; p < last; p++) {
        idx_t column = args->b.columns[p];
        bool starts = column >> 5 != word;
        word = column >> 5;
        mask = (mask & ((uint32_t)starts - 1)) | 1U << (column & 31);
        at += starts;
        args->packed.words[at] = word;
        args->packed.masks[at] = mask;
    }
    return at + 1;
}
#else
/* Only finished words are stored, and a long row does not wait for each load in turn. */
INLINE idx_t pack_columns(const pack_row_args *args, idx_t first, idx_t last)
{
    enum { STEPS = 8 };
    idx_t at = first;
    uint32_t mask = 0;
    for (int64_t p = first; p < last; p += STEPS) {
        idx_t columns[STEPS + 1];
        UNROLL
        for (int i = 0; i <= STEPS; i++)
            columns[i] = i < last - p ? args->b.columns[p + i] : -1;
        UNROLL
        for (int i = 0; i < STEPS; i++) {
            mask |= 1U << (columns[i] & 31);
            if (columns[i] >> 5 != columns[i + 1] >> 5) {
                args->packed.words[at] = columns[i] >> 5;
                args->packed.masks[at++] = mask;
                mask = 0;
            }
        }
    }
    return at;
}
#endif

INLINE void pack_row(const pack_row_args *args, int64_t row)
{
    args->packed.ends[row] = pack_columns(args, args->b.offsets[row], args->b.offsets[row + 1]);
}
MAP_KERNEL(pack_row)

INLINE void merge_pattern(const merge_pattern_args *args, int64_t row)
{
    product_patterns m = args->m;
    idx_t p = m.a.offsets[row], a_end = m.a.offsets[row + 1];
    idx_t q = m.b.offsets[row], b_end = m.b.offsets[row + 1];
    idx_t at = m.columns ? m.offsets[row] : 0;
    for (; p < a_end || q < b_end; at++) {
        idx_t in_a = p < a_end ? m.a.columns[p] : IDX_MAX;
        idx_t in_b = q < b_end ? m.b.columns[q] : IDX_MAX;
        if (m.columns)
            m.columns[at] = in_a < in_b ? in_a : in_b;
        p += in_a <= in_b;
        q += in_b <= in_a;
    }
    if (!m.columns)
        m.offsets[row] = at;
}
MAP_KERNEL(merge_pattern)

INLINE void widen_index(const widen_index_args *args, int64_t i)
{
    args->wide[i] = args->narrow[i];
}
MAP_KERNEL(widen_index)

INLINE void compare_patterns(const compare_patterns_args *args, int64_t i)
{
    int64_t k = i - args->rows;
    if (k < 0 ? args->a.offsets[i] != args->b.offsets[i] : args->a.columns[k] != args->b.columns[k])
        idx_atomic_max(args->differs, 1);
}
MAP_KERNEL(compare_patterns)
