/* Variants: both. Devices: cpu. */
#include "solvers/precond/ilut_kernels.h"
#include "solvers/entries.h"

/* A binary heap of columns, with the least on top. */
static void push(idx_t *heap, int64_t *size, idx_t column)
{
    int64_t at = (*size)++;
    for (; at > 0 && heap[(at - 1) / 2] > column; at = (at - 1) / 2)
        heap[at] = heap[(at - 1) / 2];
    heap[at] = column;
}

static idx_t pop(idx_t *heap, int64_t *size)
{
    idx_t least = heap[0], last = heap[--*size];
    int64_t at = 0;
    for (int64_t child = 1; child < *size; at = child, child = 2 * at + 1) {
        child += child + 1 < *size && heap[child + 1] < heap[child];
        if (last <= heap[child])
            break;
        heap[at] = heap[child];
    }
    heap[at] = last;
    return least;
}

/* Quickselect: brings the `most` columns with the largest values to the front. */
static void select_largest(const val_t *row, idx_t *columns, int64_t count, int64_t most)
{
    for (int64_t first = 0, last = count - 1; first < last && most <= last;) {
        real_t pivot = val_size(row[columns[(first + last) / 2]]);
        int64_t low = first, high = last;
        while (low <= high) {
            while (val_size(row[columns[low]]) > pivot)
                low++;
            while (val_size(row[columns[high]]) < pivot)
                high--;
            if (low <= high) {
                idx_t column = columns[low];
                columns[low++] = columns[high];
                columns[high--] = column;
            }
        }
        if (most <= high)
            last = high;
        else if (most >= low)
            first = low;
        else
            return;
    }
}

/* The row under way. Its columns left of the diagonal wait in the heap; the others, and those that
 * are eliminated, are in a->kept at their side of the diagonal's own place. */
typedef struct {
    idx_t index;
    int64_t pending, lower, upper;
} row_state;

INLINE void add_entry(const ilut_factor_args *a, row_state *row, idx_t column, val_t value)
{
    if (a->seen[column] == row->index + 1) {
        a->row[column] = val_add(a->row[column], value);
        return;
    }
    a->seen[column] = row->index + 1;
    a->row[column] = value;
    if (column < row->index)
        push(a->pending, &row->pending, column);
    else if (column > row->index)
        a->kept[row->index + row->upper++] = column;
}

static void eliminate(const ilut_factor_args *a, row_state *row, real_t threshold)
{
    while (row->pending) {
        idx_t j = pop(a->pending, &row->pending), diagonal = a->diagonals[j];
        if (!(val_size(a->row[j]) > threshold))
            continue;
        a->kept[row->lower++] = j;
        val_t factor = val_neg(val_div(a->row[j], a->lu_values[diagonal]));
        for (idx_t k = diagonal + 1; k < a->lu_offsets[j + 1]; k++)
            add_entry(a, row, a->lu_columns[k], val_mul(factor, a->lu_values[k]));
    }
}

/* Appends the largest of one side's entries in column order, and returns the next position. */
static idx_t store_side(const ilut_factor_args *a, idx_t i, idx_t *columns, int64_t count,
                        real_t threshold, idx_t position)
{
    int64_t most = a->fill * (a->offsets[i + 1] - a->offsets[i]) / 2 + 1, large = 0, sorted = 0;
    for (int64_t k = 0; k < count; k++)
        if (val_size(a->row[columns[k]]) > threshold)
            columns[large++] = columns[k];
    select_largest(a->row, columns, large, most);
    for (int64_t k = 0; k < min64(large, most); k++)
        push(a->pending, &sorted, columns[k]);
    for (; sorted; position++) {
        idx_t j = a->lu_columns[position] = pop(a->pending, &sorted);
        a->lu_values[position] =
            j < i ? val_div(a->row[j], a->lu_values[a->diagonals[j]]) : a->row[j];
    }
    return position;
}

INLINE void ilut_factor(const ilut_factor_args *a)
{
    a->lu_offsets[0] = 0;
    for (idx_t i = 0; i < a->rows; i++) {
        row_state row = {.index = i};
        real_t largest = 0;
        add_entry(a, &row, i, val_zero());
        for (idx_t k = a->offsets[i]; k < a->offsets[i + 1]; k++) {
            add_entry(a, &row, a->columns[k], a->values[k]);
            largest = REAL(fmax)(largest, val_size(a->values[k]));
        }
        real_t threshold = (real_t)a->tolerance * largest;
        eliminate(a, &row, threshold);

        /* A pivot that rounding could have made gives way to a small one that keeps L bounded. */
        idx_t diagonal = a->diagonals[i] =
            store_side(a, i, a->kept, row.lower, threshold, a->lu_offsets[i]);
        real_t stand_in = largest > 0 ? threshold + REAL(sqrt)(REAL_EPSILON) * largest : 1;
        a->lu_columns[diagonal] = i;
        a->lu_values[diagonal] =
            val_size(a->row[i]) > REAL_EPSILON * largest ? a->row[i] : val_make(stand_in, 0);
        a->lu_offsets[i + 1] = store_side(a, i, a->kept + i, row.upper, threshold, diagonal + 1);
    }
}
SERIAL_KERNEL(ilut_factor)
