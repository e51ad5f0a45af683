/* Sparse matrices, in nine formats.
 *
 * A pattern is validated once. Entries may come in any order, and duplicates count as their sum.
 * Layouts are cuSPARSE's where it has the format. With b = block_size, and rows and columns of
 * blocks rounded up, the arrays hold:
 *
 *   format       offsets              row_indices   columns                values
 *   CSR          rows + 1                           entries                entries
 *   CSC          cols + 1             entries                              entries
 *   COO                               entries       entries                entries
 *   COO_AOS                           (row, column) pairs                  entries
 *   BSR          block rows + 1                     one per block          b² per block
 *   ELL                                             rows × width, both column-major
 *   SELL         slices + 1                         slice_size × its width per slice, as ELL
 *   BLOCKED_ELL                                     block rows × width/b   b block rows × width,
 *                                                   both row-major
 *   HYB                               the COO part  the ELL part, then the COO part
 *
 * In the ELL formats a column of -1 is padding, as is 0 with base 1. Padding, and the part of a
 * block or slice that lies outside the matrix, takes no part in any operation. */
#ifndef LACUNA_MATRIX_H
#define LACUNA_MATRIX_H

#include "lacuna/types.h"

LAC_BEGIN_DECLS

typedef enum {
    LAC_CSR,
    LAC_CSC,
    LAC_COO,
    LAC_COO_AOS,
    LAC_BSR,
    LAC_ELL,
    LAC_SELL,
    LAC_BLOCKED_ELL,
    LAC_HYB,
} lac_format;
enum { LAC_FORMATS = LAC_HYB + 1 };

typedef enum { LAC_GENERAL, LAC_SYMMETRIC, LAC_HERMITIAN, LAC_TRIANGULAR } lac_matrix_kind;
typedef enum { LAC_LOWER, LAC_UPPER } lac_triangle;

/* What the arrays mean. Unless the kind is general, entries outside `triangle` are ignored. */
typedef struct {
    int base; /* of indices and offsets: 0 or 1 */
    lac_matrix_kind kind;
    lac_triangle triangle;
    bool unit_diagonal; /* the diagonal is ones, whatever is stored there */
} lac_attributes;

/* Zero is the default of every field after `values`. Fields that a format lacks are ignored. */
typedef struct {
    lac_format format;
    lac_value_type type;
    lac_index_type index;
    int64_t rows, cols;
    int64_t entries; /* length of `values`, padding included; ELL and Blocked-ELL need not say */
    const void *offsets;
    const void *columns;
    const void *values;
    const void *row_indices;
    lac_index_type offset_index; /* LAC_I64 gives 64-bit offsets to 32-bit indices */
    lac_attributes attributes;

    int64_t block_size;       /* BSR, Blocked-ELL */
    bool column_major_blocks; /* BSR */
    int64_t slice_size;       /* SELL */
    int64_t width;            /* values per row in ELL, Blocked-ELL and HYB's ELL part */

    /* Matrices of one shape and number of entries. Strides count elements from one to the next. */
    int64_t batch;
    int64_t values_stride;                  /* 0: packed */
    int64_t offsets_stride, indices_stride; /* 0: shared by all */
} lac_matrix_desc;

/* Copies the arrays, which are on the host, to the context's device. */
LAC_API lac_status lac_matrix_create(lac_context *context, const lac_matrix_desc *desc,
                                     lac_matrix **matrix);

/* Borrows the arrays, which are on the context's device. The values may be rewritten between
 * calls: every operation sees the current ones. */
LAC_API lac_status lac_matrix_wrap(lac_context *context, const lac_matrix_desc *desc,
                                   lac_matrix **matrix);

/* The same for zero-based CSR with 32-bit indices. */
LAC_API lac_status lac_matrix_wrap_csr(lac_context *context, int64_t rows, int64_t cols,
                                       const int32_t *offsets, const int32_t *columns,
                                       lac_value_type type, const void *values,
                                       lac_matrix **matrix);

/* An owned copy in `context`, which may be of another device. */
LAC_API lac_status lac_matrix_copy(lac_context *context, const lac_matrix *source,
                                   lac_matrix **copy);

/* Sizes, types, attributes and the arrays on the device, with the defaults filled in. */
LAC_API lac_matrix_desc lac_matrix_describe(const lac_matrix *matrix);

/* Entries of the matrix that operations see: mirrored, duplicates summed, padding left out. Of a
 * batch, the first matrix's. */
LAC_API lac_status lac_matrix_count_entries(const lac_matrix *matrix, int64_t *entries);

/* The size of the matrix's arrays. */
LAC_API int64_t lac_matrix_bytes(const lac_matrix *matrix);

/* Setting attributes changes no array, only their meaning. To copy them from one matrix to another:
 *     lac_matrix_set_attributes(to, lac_matrix_attributes(from)); */
LAC_API lac_attributes lac_matrix_attributes(const lac_matrix *matrix);
LAC_API lac_status lac_matrix_set_attributes(lac_matrix *matrix, lac_attributes attributes);

/* Values are written on the device between these two calls; plans then catch up by themselves. */
LAC_API lac_status lac_matrix_acquire_values(lac_matrix *matrix, void **values);
LAC_API lac_status lac_matrix_release_values(lac_matrix *matrix);

/* Copy all values from and to a host array, in which a batch is packed. */
LAC_API lac_status lac_matrix_set_values(lac_matrix *matrix, const void *host_values);
LAC_API lac_status lac_matrix_get_values(const lac_matrix *matrix, void *host_values);

/* Promises that a wrapped matrix's values change only through the calls above, which lets plans
 * keep them in faster, packed layouts. */
LAC_API lac_status lac_matrix_announce_changes(lac_matrix *matrix);

/* Points a wrapped matrix at other arrays, of the same shape, types and batch count. They are
 * validated, and plans analyse again. A failure changes nothing. */
LAC_API lac_status lac_matrix_rebind(lac_matrix *matrix, const lac_matrix_desc *desc);
LAC_API lac_status lac_matrix_rebind_values(lac_matrix *matrix, const void *values);

LAC_API void lac_matrix_free(lac_matrix *matrix);

/* "csr", "csc", "coo", "coo-aos", "bsr", "ell", "sell", "blocked-ell" or "hyb", and back. */
LAC_API const char *lac_format_name(lac_format format);
LAC_API lac_status lac_format_from_name(const char *name, lac_format *format);

LAC_END_DECLS
#endif
