#ifndef LAC_OPS_PRODUCTS_ROW_PATTERN_KERNELS_H
#define LAC_OPS_PRODUCTS_ROW_PATTERN_KERNELS_H

#include "ops/products/operands.h"

typedef struct {
    csr_pattern b;
    GLOBAL idx_t *shifts;
    int64_t count;
} find_shifts_args;
KERNEL_BY_INDEX(find_shifts);

typedef struct {
    csr_pattern b;
    packed_rows packed;
    int64_t count;
} pack_row_args;
KERNEL_BY_INDEX(pack_row);

/* The pattern of A + B. */
typedef struct {
    product_patterns m;
    int64_t count;
} merge_pattern_args;
KERNEL_BY_INDEX(merge_pattern);

typedef struct {
    GLOBAL const int32_t *narrow;
    GLOBAL idx_t *wide;
    int64_t count;
} widen_index_args;
KERNEL_BY_INDEX(widen_index);

/* One item for each row, then one for each entry. */
typedef struct {
    csr_pattern a, b;
    GLOBAL idx_t *differs;
    int64_t count;
    int64_t rows;
} compare_patterns_args;
KERNEL_BY_INDEX(compare_patterns);

#endif
