#ifndef LAC_FORMATS_SELECT_KERNELS_H
#define LAC_FORMATS_SELECT_KERNELS_H

#include "formats/storage.h"

enum { MASK_BITS = 32 };

/* A selection has a bit per entry, and for each word of bits the number of set ones before it. */
typedef struct {
    GLOBAL const idx_t *offsets, *columns;
    GLOBAL const val_t *values;
    GLOBAL uint32_t *masks;
    GLOBAL idx_t *ranks;
    GLOBAL idx_t *to_offsets, *to_columns, *to_positions;
    int64_t count;
    int64_t rows, entries, run;
    number_t tolerance;
    int storage, drop_below, drop_diagonal, drop_above, drop_small;
} select_args, select_any_repeat_args, select_distinct_args, select_wanted_args,
    select_offsets_args, select_entries_args;

KERNEL_BY_BOTH(select_any_repeat);
KERNEL_BY_BOTH(select_distinct);
KERNEL_BY_BOTH(select_wanted);
KERNEL_BY_BOTH(select_offsets);
KERNEL_BY_BOTH(select_entries);

#endif
