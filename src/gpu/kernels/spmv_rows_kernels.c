/* SpMV on CSR in place, with several threads to a row. Moves a value and an index per entry.
 * Variants: both. Devices: any. */
#include "gpu/kernels/spmv_rows_kernels.h"

/* The products of every `lanes`th of the entries [first, last). */
INLINE val_t lane_product(csr_arrays a, GLOBAL const val_t *x, int64_t first, int64_t last,
                          int lanes)
{
    val_t sum = val_zero();
    for (; first < last; first += LOAD_BATCH * lanes) {
        idx_t columns[LOAD_BATCH];
        val_t values[LOAD_BATCH], xs[LOAD_BATCH];
        int left = (int)min64(last - first, LOAD_BATCH * GROUP_SIZE);
        UNROLL
        for (int i = 0; i < LOAD_BATCH; i++) {
            bool inside = i * lanes < left;
            columns[i] = inside ? load_once(&a.columns[first + i * lanes]) : 0;
            values[i] = inside ? val_load_once(&a.values[first + i * lanes]) : val_zero();
        }
        UNROLL
        for (int i = 0; i < LOAD_BATCH; i++)
            xs[i] = i * lanes < left ? x[columns[i]] : val_zero();
        UNROLL
        for (int i = 0; i < LOAD_BATCH; i++)
            sum = val_fma(values[i], xs[i], sum);
    }
    return sum;
}

INLINE void spmv_lanes(const spmv_lanes_args *a, LOCAL group_scratch *scratch)
{
    int lanes = 1 << a->shift, lane = thread_id() & (lanes - 1);
    int64_t row = (group_id() * GROUP_SIZE + thread_id()) >> a->shift;
    val_t sum = val_zero();
    if (row < a->rows)
        sum = lane_product(a->a, a->vectors.x, (int64_t)a->a.offsets[row] + lane,
                           a->a.offsets[row + 1], lanes);
    sum = lanes_sum(sum, lanes, scratch);
    if (row < a->rows && lane == 0)
        store_row(output_of(a->vectors, a->factors), row, sum);
}
GROUP_KERNEL(spmv_lanes, GROUP_SIZE, group_scratch)

INLINE void spmv_binned(const spmv_binned_args *a, LOCAL group_scratch *scratch)
{
    group_tasks own = tasks_of_group(&a->bins, (int)group_id());
    int lanes = 1 << own.shift, lane = thread_id() & (lanes - 1);
    int64_t place = own.first + (thread_id() >> own.shift);
    row_task task = {0, 0, 0};
    if (place < own.last)
        task = a->tasks[place];
    val_t sum = lane_product(a->a, a->vectors.x, (int64_t)task.first + lane, task.last, lanes);
    sum = lanes_sum(sum, lanes, scratch);
    if (place >= own.last || lane != 0)
        return;
    if (place < a->bins.first_task[1])
        a->pieces[place] = sum;
    else
        store_row(output_of(a->vectors, a->factors), task.row, sum);
}
GROUP_KERNEL(spmv_binned, GROUP_SIZE, group_scratch)

INLINE void spmv_join(const spmv_join_args *a, LOCAL group_scratch *scratch)
{
    row_task task = a->tasks[a->bins.first_task[SPLIT_BIN] + group_id()];
    val_t sum = val_zero();
    for (idx_t piece = task.first + thread_id(); piece < task.last; piece += GROUP_SIZE)
        sum = val_add(sum, a->pieces[piece]);
    sum = lanes_sum(sum, GROUP_SIZE, scratch);
    if (thread_id() == 0)
        store_row(output_of(a->vectors, a->factors), task.row, sum);
}
GROUP_KERNEL(spmv_join, GROUP_SIZE, group_scratch)
