#ifndef LACUNA_SPARSE_VECTOR_OPS_H
#define LACUNA_SPARSE_VECTOR_OPS_H

#include "lacuna/types.h"

#endif
