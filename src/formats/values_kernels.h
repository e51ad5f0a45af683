#ifndef LAC_FORMATS_VALUES_KERNELS_H
#define LAC_FORMATS_VALUES_KERNELS_H

#include "formats/storage.h"

/* A fault is held as its distance from the end, so that zero is none and the first is largest. */
typedef struct {
    GLOBAL val_t *to;
    GLOBAL const val_t *from;
    GLOBAL const idx_t *positions, *runs;
    GLOBAL const idx_t *offsets, *columns;
    GLOBAL idx_t *overflow; /* or NULL */
    int64_t count;
    int64_t rows, entries, stride;
    int64_t items, run; /* per matrix of the batch; values per item */
    int storage, conjugate;
} values_gather_args, values_real_diagonal_args;

KERNEL_BY_BOTH(values_gather);
KERNEL_BY_BOTH(values_real_diagonal);

/* How an array holds its numbers. The kernel's own type is one that holds those of both arrays. */
typedef struct {
    int storage, is_double, parts;
} encoding_t;

typedef struct {
    GLOBAL char *to;
    GLOBAL const char *from;
    GLOBAL idx_t *faults; /* too large; imaginary */
    int64_t count;
    encoding_t to_encoding, from_encoding;
} values_retype_args;

KERNEL_BY_BOTH(values_retype);

#endif
