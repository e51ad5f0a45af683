/* SpMV on the diagonal layout. Variants: both. Devices: any. */
#define GROUPS_PER_UNIT (LAC_VARIANT < 6 ? 4 : 2)
#include "gpu/kernels/spmv_diagonal_kernels.h"

/* A diagonal's operands in the rows first, first + GROUP_SIZE, ... */
typedef struct {
    val_t x[ROWS_EACH], values[ROWS_EACH];
} operands_t;

/* Away from the matrix's ends the loads need not wait for the masks: a row that lacks the diagonal
 * reads its operands, and drops them. */
INLINE void load_operands(const spmv_diagonal_args *a, diagonal_t diagonal, int64_t first,
                          const uint32_t *masks, bool inside, operands_t *to)
{
    GLOBAL const val_t *x = a->vectors.x + first + diagonal.offset;
    GLOBAL const val_t *values = a->layout.values + first_value(diagonal, a->shape.pitch) + first;
    bool stored = diagonal.kind != CONSTANT_VALUES;
    val_t alike = stored ? val_zero() : a->layout.constants[diagonal.source];
    UNROLL
    for (int i = 0; i < ROWS_EACH; i++) {
        bool readable = inside || masks[i] >> diagonal.bit & 1;
        to->x[i] = readable ? x[i * GROUP_SIZE] : val_zero();
        to->values[i] = readable && stored ? values[i * GROUP_SIZE] : alike;
    }
}

INLINE void add_diagonals(const spmv_diagonal_args *a, int64_t first, const uint32_t *masks,
                          bool inside, val_t *sums)
{
    for (int pair = 0; pair < a->shape.pairs; pair++) {
        diagonal_t upper = a->layout.diagonals[2 * pair], lower = a->layout.diagonals[2 * pair + 1];
        operands_t above, below;
        load_operands(a, upper, first, masks, inside, &above);
        load_operands(a, lower, first, masks, inside, &below);
        UNROLL
        for (int i = 0; i < ROWS_EACH; i++) {
            if (masks[i] & 1U << upper.bit)
                sums[i] = val_fma(above.values[i], above.x[i], sums[i]);
            if (masks[i] & 1U << lower.bit)
                sums[i] = val_fma(below.values[i], below.x[i], sums[i]);
        }
    }
}

INLINE void store_irregular(const spmv_diagonal_args *a, spmv_output out, int64_t row)
{
    idx_t first = a->a.offsets[row], last = a->a.offsets[row + 1];
    if (last - first > LONGEST_INLINE)
        return;
    val_t sum = val_zero();
    for (idx_t k = first; k < last; k++)
        sum = val_fma(a->a.values[k], a->vectors.x[a->a.columns[k]], sum);
    store_row(out, row, sum);
}

INLINE void spmv_diagonal(const spmv_diagonal_args *a, int64_t item)
{
    int64_t first = item / GROUP_SIZE * (ROWS_EACH * GROUP_SIZE) + item % GROUP_SIZE;
    uint32_t masks[ROWS_EACH];
    val_t sums[ROWS_EACH];
    UNROLL
    for (int i = 0; i < ROWS_EACH; i++) {
        int64_t row = first + i * GROUP_SIZE;
        masks[i] = row < a->shape.rows ? load_once(&a->layout.masks[row]) : 0;
        sums[i] = val_zero();
    }
    if (first >= a->shape.first_inside && first + ROWS_EACH * GROUP_SIZE <= a->shape.last_inside)
        add_diagonals(a, first, masks, true, sums);
    else
        add_diagonals(a, first, masks, false, sums);
    spmv_output out = output_of(a->vectors, a->factors);
    UNROLL
    for (int i = 0; i < ROWS_EACH; i++) {
        int64_t row = first + i * GROUP_SIZE;
        if (masks[i] >> IRREGULAR_BIT)
            store_irregular(a, out, row);
        else if (row < a->shape.rows)
            store_row(out, row, sums[i]);
    }
}
MAP_KERNEL(spmv_diagonal)
