/* Tiny rows of a product: one thread merges their rows of B, with the heads in its registers.
 * Variants: both. Devices: any. */
#include "gpu/kernels/spgemm_merge_kernels.h"

/* What is left of each row of B. */
typedef struct {
    idx_t at[MERGE_HEADS], ends[MERGE_HEADS], columns[MERGE_HEADS];
    val_t factors[MERGE_HEADS];
    idx_t lowest; /* of the columns; IDX_MAX at the end */
    bool few;     /* the upper half is unused */
} heads_t;

/* Returns whether the row is tiny. If not, the heads are at their end. */
INLINE bool open_heads(heads_t *heads, stage_arrays m, int64_t row, bool values)
{
    idx_t first = m.a.offsets[row], length = m.a.offsets[row + 1] - first;
    int64_t work = 0;
    heads->lowest = IDX_MAX;
    heads->few = length <= MERGE_HEADS / 2;
    UNROLL
    for (int i = 0; i < MERGE_HEADS; i++) {
        idx_t k = i < length ? m.a.columns[first + i] : 0;
        heads->at[i] = i < length ? m.b.offsets[k] : 0;
        heads->ends[i] = i < length ? m.b.offsets[k + 1] : 0;
        heads->columns[i] = heads->at[i] < heads->ends[i] ? m.b.columns[heads->at[i]] : IDX_MAX;
        heads->factors[i] = values && i < length ? m.a.values[first + i] : val_zero();
        heads->lowest = heads->columns[i] < heads->lowest ? heads->columns[i] : heads->lowest;
        work += heads->ends[i] - heads->at[i];
    }
    bool tiny = length <= MERGE_HEADS && work <= MERGE_WORK;
    heads->lowest = tiny ? heads->lowest : IDX_MAX;
    return tiny;
}

INLINE val_t advance_half(heads_t *heads, int first, csr_arrays b, idx_t column, bool values,
                          val_t sum)
{
    UNROLL
    for (int i = first; i < first + MERGE_HEADS / 2; i++) {
        bool meets = heads->columns[i] == column;
        if (values)
            sum = meets ? val_fma(heads->factors[i], b.values[heads->at[i]], sum) : sum;
        heads->at[i] += meets;
        heads->columns[i] = meets ? IDX_MAX : heads->columns[i];
        if (meets && heads->at[i] < heads->ends[i])
            heads->columns[i] = b.columns[heads->at[i]];
    }
    UNROLL
    for (int i = first; i < first + MERGE_HEADS / 2; i++)
        heads->lowest = heads->columns[i] < heads->lowest ? heads->columns[i] : heads->lowest;
    return sum;
}

/* Passes the lowest column, and returns the sum of its products. */
INLINE val_t advance(heads_t *heads, csr_arrays b, bool values)
{
    idx_t column = heads->lowest;
    heads->lowest = IDX_MAX;
    val_t sum = advance_half(heads, 0, b, column, values, val_zero());
    return heads->few ? sum : advance_half(heads, MERGE_HEADS / 2, b, column, values, sum);
}

typedef struct {
    int32_t others, entries;
} tiny_tallies;

/* Where many rows of a group are not tiny, the tiny ones differ too much to be merged side by side,
 * so it lists them all. */
INLINE void tiny_lengths(const tiny_lengths_args *args, LOCAL tiny_tallies *tallies)
{
    int64_t row = group_id() * GROUP_SIZE + thread_id();
    if (thread_id() == 0)
        tallies->others = tallies->entries = 0;
    group_barrier();
    heads_t heads;
    bool tiny = open_heads(&heads, args->m, min64(row, args->rows - 1), false);
    if (!tiny)
        local_atomic_add(&tallies->others, 1);
    group_barrier();
    if (row < args->rows && tiny && tallies->others <= GROUP_SIZE / 8) {
        int length = 0;
        for (; heads.lowest != IDX_MAX; length++)
            advance(&heads, args->m.b, false);
        args->offsets[row] = length;
        local_atomic_add(&tallies->entries, length);
    } else if (row < args->rows) {
        args->others[idx_atomic_add(&args->tallies[NOT_TINY], 1)] = (idx_t)row;
    }
    group_barrier();
    if (thread_id() == 0)
        idx_atomic_add(&args->tallies[TINY_ENTRIES], tallies->entries);
}
GROUP_KERNEL(tiny_lengths, GROUP_SIZE, tiny_tallies)

/* A group's output goes through shared memory as far as it fits, so that neighbouring threads store
 * neighbouring entries. */
enum { STAGED = sizeof(val_t) > 8 ? 1024 : 1664 };

typedef struct {
    idx_t columns[STAGED];
} staged_columns;

typedef struct {
    val_t values[STAGED];
} staged_values;

/* Fills the values or the columns of C, through the staging array of that name. */
INLINE void merge_rows(const tiny_args *args, bool has_values, LOCAL idx_t *columns,
                       LOCAL val_t *values)
{
    stage_arrays m = args->m;
    int64_t first_row = group_id() * MERGE_THREADS, row = first_row + thread_id();
    idx_t first = m.c.offsets[first_row];
    idx_t length = m.c.offsets[min64(first_row + MERGE_THREADS, args->rows)] - first;
    val_t alpha = has_values ? val_of_scalar(m.alpha_at, args->alpha) : val_zero();
    if (row < args->rows) {
        heads_t heads;
        open_heads(&heads, m, row, has_values);
        for (idx_t at = m.c.offsets[row] - first; heads.lowest != IDX_MAX; at++) {
            idx_t column = heads.lowest;
            val_t value = val_mul(alpha, advance(&heads, m.b, has_values));
            if (has_values && at < STAGED)
                values[at] = value;
            else if (has_values)
                m.values[first + at] = value;
            else if (at < STAGED)
                columns[at] = column;
            else
                args->columns[first + at] = column;
        }
    }
    group_barrier();
    for (int at = thread_id(); at < length && at < STAGED; at += MERGE_THREADS) {
        if (has_values)
            m.values[first + at] = values[at];
        else
            args->columns[first + at] = columns[at];
    }
}

INLINE void tiny_columns(const tiny_columns_args *args, LOCAL staged_columns *staged)
{
    merge_rows(args, false, staged->columns, 0);
}
GROUP_KERNEL(tiny_columns, MERGE_THREADS, staged_columns)

INLINE void tiny_values(const tiny_values_args *args, LOCAL staged_values *staged)
{
    merge_rows(args, true, 0, staged->values);
}
GROUP_KERNEL(tiny_values, MERGE_THREADS, staged_values)
