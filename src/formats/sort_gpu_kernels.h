#ifndef LAC_FORMATS_SORT_GPU_KERNELS_H
#define LAC_FORMATS_SORT_GPU_KERNELS_H

#include "core/kernel.h"

enum {
    SORT_TILE = 256,      /* entries per element of `tile_rows` */
    SORT_SHORT_ROW = 96,  /* a row up to this long is sorted in one pass */
    SORT_FIRST_RUN = 64,  /* a longer one starts as sorted runs of this length... */
    SORT_WAYS = 4,        /* ...of which each further pass merges this many */
    SORT_COUNTED = 4,     /* entries per thread while counting */
    SORT_SAMPLES = 4096,  /* entries on which a large matrix is first tried for symmetry */
    RECORD_ALIGNMENT = 16 /* a record is two indices and a value */
};

enum { SORT_ENTRIES, SORT_LONGEST, SORT_UNSYMMETRIC, SORT_LONG_SEARCHES, SORT_FACTS };

/* The steps of one sort share their arguments. The input is triplets; or, with `tile_rows` in place
 * of `columns`, a matrix to transpose. */
typedef struct {
    GLOBAL const idx_t *rows, *columns;
    GLOBAL const val_t *values;
    GLOBAL const idx_t *offsets;
    GLOBAL idx_t *tile_rows; /* the row, by `offsets`, of every SORT_TILE-th entry */
    GLOBAL idx_t *arrivals;  /* each entry's place in its row, in the order of the atomics */
    GLOBAL idx_t *facts;
    GLOBAL char *records, *next_records;
    GLOBAL idx_t *to_offsets, *to_columns;
    GLOBAL val_t *to_values;
    int64_t count;
    int64_t segments, entries; /* of `offsets` */
    int64_t width;             /* of the sorted runs so far */
    int64_t step;              /* from one item's entry to the next one's */
} sort_args, sort_tiles_args, sort_count_args, sort_measure_args, sort_deal_args, sort_load_args,
    sort_rank_args, sort_merge_args, sort_mirror_args;

KERNEL_BY_BOTH(sort_tiles);
KERNEL_BY_BOTH(sort_count);
KERNEL_BY_BOTH(sort_measure);
KERNEL_BY_BOTH(sort_deal);
KERNEL_BY_BOTH(sort_load);
KERNEL_BY_BOTH(sort_rank);
KERNEL_BY_BOTH(sort_merge);
KERNEL_BY_BOTH(sort_mirror);

#endif
