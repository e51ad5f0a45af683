#ifndef LAC_CORE_SCAN_KERNELS_H
#define LAC_CORE_SCAN_KERNELS_H

#include "core/kernel.h"

/* The array is cut into tiles. Each is summed, the sums are scanned, and each tile is scanned from
 * its sum. A tile belongs to a thread on the CPU and to a group on a GPU. */
typedef struct {
    GLOBAL idx_t *counts;
    GLOBAL int64_t *sums; /* one per tile, then the total */
    int64_t count;
    int64_t length, tiles, tile_length;
} scan_args, scan_sum_args, scan_tiles_args, scan_apply_args, scan_group_sum_args,
    scan_group_tiles_args, scan_group_apply_args;

KERNEL_BY_INDEX(scan_sum);
KERNEL_BY_INDEX(scan_tiles);
KERNEL_BY_INDEX(scan_apply);
KERNEL_BY_INDEX(scan_group_sum);
KERNEL_BY_INDEX(scan_group_tiles);
KERNEL_BY_INDEX(scan_group_apply);

#endif
