/* NumPy's .npy arrays, and the zip archive of them in which SciPy saves a sparse matrix. */
#ifndef LAC_IO_NUMPY_NUMPY_H
#define LAC_IO_NUMPY_NUMPY_H

#include "io/contents.h"

enum { LAC_MOST_AXES = 3 };

typedef struct {
    char kind; /* b, i, u, f or c; S or U for text */
    int size;  /* bytes in an element */
    bool fortran_order;
    int axes;
    int64_t shape[LAC_MOST_AXES], count;
    void *data; /* in the host's byte order; NULL until read */
} lac_npy;

/* The data is the caller's to free, after a failure too. */
lac_status lac_npy_read(lac_source *source, lac_npy *array);

/* The field of an array of numbers; text is an error. */
lac_status lac_npy_field(const lac_npy *array, lac_field *field);

static inline char lac_npy_kind(lac_value_type type)
{
    return lac_value_is_complex(type) ? 'c' : 'f';
}

/* Of an array of kind b, i or u. What 63 bits cannot hold comes out negative. */
static inline int64_t lac_npy_integer(const lac_npy *array, int64_t k)
{
    bool is_signed = array->kind == 'i';
    const void *data = array->data;
    switch (array->size) {
    case 1:
        return is_signed ? (int64_t)((const int8_t *)data)[k] : ((const uint8_t *)data)[k];
    case 2:
        return is_signed ? (int64_t)((const int16_t *)data)[k] : ((const uint16_t *)data)[k];
    case 4:
        return is_signed ? (int64_t)((const int32_t *)data)[k] : ((const uint32_t *)data)[k];
    default:
        return ((const int64_t *)data)[k];
    }
}

static inline lac_value lac_npy_value(const lac_npy *array, int64_t k)
{
    if (array->kind == 'f')
        return lac_get_value(array->data, array->size == 4 ? LAC_F32 : LAC_F64, k);
    if (array->kind == 'c')
        return lac_get_value(array->data, array->size == 8 ? LAC_C64 : LAC_C128, k);
    int64_t integer = lac_npy_integer(array, k);
    return (lac_value){array->kind == 'u' ? (double)(uint64_t)integer : (double)integer, 0};
}

enum { LAC_NPZ_ARRAYS = 9 };

typedef struct {
    int members;
    lac_npy arrays[LAC_NPZ_ARRAYS];
} lac_npz;

/* Keeps the member `name`.npy, if a sparse matrix has such an array. */
lac_status lac_npz_add(const lac_reading *reading, lac_npz *npz, lac_text name, lac_input input);
lac_status lac_npz_finish(const lac_reading *reading, lac_npz *npz, lac_contents *contents);
void lac_npz_free(const lac_context *context, lac_npz *npz);

#endif
