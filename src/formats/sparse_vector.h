/* Sparse vectors from the inside. */
#ifndef LAC_FORMATS_SPARSE_VECTOR_H
#define LAC_FORMATS_SPARSE_VECTOR_H

#include "core/context.h"
#include "lacuna/sparse_vector.h"

struct lac_sparse_vector {
    lac_object object;
    lac_sparse_vector_desc desc;
    bool owned;
};

#endif
