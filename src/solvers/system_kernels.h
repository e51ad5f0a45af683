#ifndef LAC_SOLVERS_SYSTEM_KERNELS_H
#define LAC_SOLVERS_SYSTEM_KERNELS_H

#include "solvers/magnitude.h"

/* Both kernels take a row per item, and raise maxima that start as zeros. A "first" position is
 * stored as its distance from the end. */
enum { MOST_MAXIMA = 12 };

enum {
    FIRST_NONFINITE_ROW,
    FIRST_NONFINITE_ENTRY,
    FIRST_ZERO_DIAGONAL,
    SOME_DIAGONAL_NOT_POSITIVE,
    SOME_DIAGONAL_NOT_NEGATIVE,
    SOME_DIAGONAL_DIFFERS,
    SOME_ENTRY_UNMIRRORED,
    LARGEST_ENTRY,
    LARGEST_ROW_RATIO,
    LARGEST_DIAGONAL,
    SMALLEST_DIAGONAL, /* as its distance from INT32_MAX */
};

typedef struct {
    GLOBAL const idx_t *offsets, *columns;
    GLOBAL const val_t *values;
    GLOBAL idx_t *maxima;
    int64_t count;
    int64_t cols, entries;
} system_inspect_args;
KERNEL_BY_BOTH(system_inspect);

enum { LARGEST_BACKWARD_ERROR, LARGEST_STEP, LARGEST_UNKNOWN };

/* r = b - A x, and how large each r[i] is beside its row. */
typedef struct {
    GLOBAL const idx_t *offsets, *columns;
    GLOBAL const val_t *values, *b, *x;
    GLOBAL val_t *r;
    GLOBAL idx_t *maxima;
    int64_t count;
} system_audit_args;
KERNEL_BY_BOTH(system_audit);

#endif
