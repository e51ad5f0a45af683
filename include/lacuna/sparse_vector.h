#ifndef LACUNA_SPARSE_VECTOR_H
#define LACUNA_SPARSE_VECTOR_H

#include "lacuna/types.h"

#endif
