/* SpMM on CSR in place. Variants: both. Devices: any. */
#include "gpu/kernels/spmm_kernels.h"

/* The columns first, first + step, ... of one task, of which `count` exist. */
typedef struct {
    int first, step, count;
} column_tile;

INLINE void sum_tile(const spmm_rows_args *a, int64_t member, row_task task, int lane, int lanes,
                     column_tile tile, int storage, val_t *sums)
{
    GLOBAL const idx_t *columns = member_pattern(a->a, &a->shape, member).columns;
    int64_t values = member * a->shape.values_stride;
    int64_t x = element_at(a->shape.x, member, 0, tile.first), step = tile.step * a->shape.x.column;
    /* Two entries at a time keep twice the loads in flight. */
    for (int64_t k = (int64_t)task.first + lane; k < task.last; k += 2 * lanes) {
        val_t factors[2], xs[2][COLUMN_TILE];
        UNROLL
        for (int e = 0; e < 2; e++) {
            bool inside = k + e * lanes < task.last;
            int64_t start = x + (inside ? columns[k + e * lanes] : 0) * a->shape.x.row;
            factors[e] =
                inside ? load_value(a->a.values, storage, values + k + e * lanes) : val_zero();
            UNROLL
            for (int i = 0; i < COLUMN_TILE; i++)
                xs[e][i] = inside && i < tile.count
                               ? load_value(a->vectors.x, storage, start + i * step)
                               : val_zero();
        }
        UNROLL
        for (int i = 0; i < COLUMN_TILE; i++)
            sums[i] = val_fma(factors[1], xs[1][i], val_fma(factors[0], xs[0][i], sums[i]));
    }
}

INLINE void spmm_rows(const spmm_rows_args *a, LOCAL group_scratch *scratch)
{
    int group = (int)group_id(), number = group % a->tiles,
        task_group = group / a->tiles % a->task_groups;
    int64_t member = group / a->tiles / a->task_groups;
    group_tasks own = {(int64_t)task_group * GROUP_SIZE >> a->shift, a->shape.rows, a->shift};
    if (a->tasks)
        own = tasks_of_group(&a->bins, task_group);
    int lanes = 1 << own.shift, lane = thread_id() & (lanes - 1), slot = thread_id() >> own.shift;

    /* Neighbouring threads read neighbouring memory: the next columns of a row-major X, else the
     * next rows. Where a row has many threads, each instead reads a whole sector by itself. */
    bool row_major = a->shape.x.column == 1;
    if (row_major) {
        uint32_t index = (uint32_t)number * (GROUP_SIZE >> own.shift) + (uint32_t)slot;
        slot = (int)(index / (uint32_t)a->tiles);
        number = (int)(index % (uint32_t)a->tiles);
    }
    column_tile tile = {number * COLUMN_TILE, 1, 0};
    if (row_major && lanes < 16) {
        tile.first = number;
        tile.step = a->tiles;
    }
    tile.count = ((int)a->shape.columns - tile.first + tile.step - 1) / tile.step;

    int64_t place = own.first + slot;
    row_task task = {0, 0, 0};
    if (place < own.last && a->tasks) {
        task = a->tasks[place];
    } else if (place < own.last) {
        GLOBAL const idx_t *offsets = member_pattern(a->a, &a->shape, member).offsets;
        row_task whole = {(idx_t)place, offsets[place], offsets[place + 1]};
        task = whole;
    }
    val_t sums[COLUMN_TILE] = {val_zero(), val_zero(), val_zero(), val_zero()};
    /* A constant storage spares the usual case every test. */
    if (LAC_VARIANT < 2 && a->shape.input_storage != STORED_PLAIN)
        sum_tile(a, member, task, lane, lanes, tile, a->shape.input_storage, sums);
    else
        sum_tile(a, member, task, lane, lanes, tile, STORED_PLAIN, sums);

    int64_t pieces = a->bins.first_task[1];
    UNROLL
    for (int i = 0; i < COLUMN_TILE; i++) {
        val_t sum = lanes_sum(sums[i], lanes, scratch);
        int64_t column = tile.first + i * tile.step;
        bool stores = place < own.last && lane == 0 && i < tile.count;
        if (stores && place < pieces)
            a->pieces[(member * pieces + place) * a->shape.columns + column] = sum;
        else if (stores)
            store_element(output_of(a->vectors, a->shape.factors),
                          element_at(a->shape.y, member, task.row, column), sum,
                          a->shape.output_storage);
    }
}
GROUP_KERNEL(spmm_rows, GROUP_SIZE, group_scratch)

INLINE void spmm_join(const spmm_join_args *a, int64_t i)
{
    int64_t columns = a->shape.columns, column = i % columns;
    int64_t place = i / columns % a->rows, member = i / columns / a->rows;
    row_task task = {(idx_t)place, (idx_t)place, (idx_t)(a->pieces ? place + 1 : place)};
    if (a->tasks)
        task = a->tasks[place];
    val_t sum = val_zero();
    for (int64_t piece = task.first; piece < task.last; piece++)
        sum = val_add(sum, a->pieces[(member * a->piece_count + piece) * columns + column]);
    store_element(output_of(a->vectors, a->shape.factors),
                  element_at(a->shape.y, member, task.row, column), sum, a->shape.output_storage);
}
MAP_KERNEL(spmm_join)
