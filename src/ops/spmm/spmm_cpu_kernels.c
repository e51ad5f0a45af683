/* SpMM on CSR in place. Variants: both. Devices: cpu. */
#include "ops/spmm/spmm_cpu_kernels.h"

/* Y = alpha A X + beta Y, for rows [first, last) of one matrix of the batch. */
__attribute__((noinline)) static void multiply_plainly(const spmm_cpu_args *args, int64_t member,
                                                       int64_t first, int64_t last)
{
    const spmm_shape *shape = &args->shape;
    csr_arrays a = member_pattern(args->a, shape, member);
    spmv_output out = output_of(args->vectors, shape->factors);
    int storage = shape->input_storage;
    for (int64_t row = first; row < last; row++) {
        for (int64_t j = 0; j < shape->columns; j++) {
            val_t sum = val_zero();
            for (idx_t k = a.offsets[row]; k < a.offsets[row + 1]; k++) {
                val_t value = load_value(a.values, storage, member * shape->values_stride + k);
                int64_t i = element_at(shape->x, member, a.columns[k], j);
                sum = val_fma(value, load_value(args->vectors.x, storage, i), sum);
            }
            store_element(out, element_at(shape->y, member, row, j), sum, shape->output_storage);
        }
    }
}

INLINE void spmm_reference(const spmm_cpu_args *args)
{
    for (int64_t member = 0; member < args->members; member++)
        multiply_plainly(args, member, 0, args->shape.rows);
}
SERIAL_KERNEL(spmm_reference)

/* Columns whose sums stay in registers, and rows that take their tiles together. Row-major tiles
 * share the lines of X, so they follow each other closely; column-major ones share only A. */
enum {
    WIDEST_TILE = 128 / sizeof(val_t),
    STRIDED_TILE = 4,
    ROW_MAJOR_BLOCK = 8,
    COLUMN_MAJOR_BLOCK = 1024
};

typedef struct {
    csr_arrays a;
    const val_t *x;
    spmv_output out;
    block_steps x_steps, y_steps;
    int64_t first, last; /* rows */
} row_block;

/* Columns from j on, in as many whole tiles of `width` as fit below `end`. Returns the next. */
INLINE int64_t multiply_tiles(const row_block *b, int64_t j, int64_t end, int width, int64_t x_step)
{
    for (; j + width <= end; j += width) {
        for (int64_t row = b->first; row < b->last; row++) {
            val_t sums[WIDEST_TILE] = {0};
            for (int64_t k = b->a.offsets[row], last = b->a.offsets[row + 1]; k < last; k++) {
                const val_t *x = &b->x[b->a.columns[k] * b->x_steps.row + j * x_step];
                for (int i = 0; i < width; i++)
                    sums[i] = val_fma(b->a.values[k], x[i * x_step], sums[i]);
            }
            for (int i = 0; i < width; i++)
                store_row(b->out, element_at(b->y_steps, 0, row, j + i), sums[i]);
        }
    }
    return j;
}

INLINE void multiply_rows(const spmm_cpu_args *args, int64_t member, int64_t first, int64_t last)
{
    const spmm_shape *shape = &args->shape;
    row_block b = {member_pattern(args->a, shape, member),
                   args->vectors.x + member * shape->x.member,
                   output_of(args->vectors, shape->factors),
                   shape->x,
                   shape->y,
                   first,
                   first};
    b.a.values += member * shape->values_stride;
    b.out.y += member * shape->y.member;
    int64_t height = shape->x.column == 1 ? ROW_MAJOR_BLOCK : COLUMN_MAJOR_BLOCK;
    for (; b.first < last; b.first = b.last) {
        b.last = min64(b.first + height, last);
        int64_t j = 0;
        if (shape->x.column == 1) {
            j = multiply_tiles(&b, j, shape->columns, WIDEST_TILE, 1);
            j = multiply_tiles(&b, j, shape->columns, WIDEST_TILE / 2, 1);
            j = multiply_tiles(&b, j, shape->columns, 4, 1);
        } else {
            j = multiply_tiles(&b, j, shape->columns, STRIDED_TILE, shape->x.column);
        }
        j = multiply_tiles(&b, j, shape->columns, 2, shape->x.column);
        multiply_tiles(&b, j, shape->columns, 1, shape->x.column);
    }
}

/* Threads share out the matrices of a large batch, else the rows of each matrix. */
INLINE void spmm_parts(const spmm_cpu_args *args, int64_t part)
{
    const spmm_shape *shape = &args->shape;
    bool by_member = args->members >= 4 * args->count;
    for (int64_t member = by_member ? part : 0; member < args->members;
         member += by_member ? args->count : 1) {
        const idx_t *offsets = member_pattern(args->a, shape, member).offsets;
        int64_t first = by_member ? 0 : balanced_row(offsets, shape->rows, part, args->count);
        int64_t last =
            by_member ? shape->rows : balanced_row(offsets, shape->rows, part + 1, args->count);
        if (shape->input_storage == STORED_PLAIN)
            multiply_rows(args, member, first, last);
        else
            multiply_plainly(args, member, first, last);
    }
}
PARTS_KERNEL(spmm_parts)
