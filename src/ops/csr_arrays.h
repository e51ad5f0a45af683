/* Canonical CSR among a kernel's arguments. It holds only pointers, so it goes before `count`. */
#ifndef LAC_OPS_CSR_ARRAYS_H
#define LAC_OPS_CSR_ARRAYS_H

#include "core/kernel.h"

typedef struct {
    GLOBAL const idx_t *offsets, *columns;
    GLOBAL const val_t *values;
} csr_arrays;

/* From a lac_csr. */
#define CSR_ARRAYS(csr) ((csr_arrays){(csr)->offsets, (csr)->columns, (csr)->values})
#define CSR_VARIANT(csr) lac_variant((csr)->type, (csr)->index)

#ifdef LAC_KERNEL_CODE
/* The first row of part `part` of `parts` with equal work, a row costing as much as two entries. */
INLINE idx_t balanced_row(GLOBAL const idx_t *offsets, int64_t rows, int64_t part, int64_t parts)
{
    if (part == 0 || part == parts)
        return (idx_t)(part ? rows : 0);
    int64_t goal = (offsets[rows] + 2 * rows) / parts * part, low = 0, high = rows;
    while (low < high) {
        int64_t middle = (low + high) / 2;
        if (offsets[middle] + 2 * middle < goal)
            low = middle + 1;
        else
            high = middle;
    }
    return (idx_t)low;
}
#endif

#endif
