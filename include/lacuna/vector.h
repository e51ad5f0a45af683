#ifndef LACUNA_VECTOR_H
#define LACUNA_VECTOR_H

#include "lacuna/types.h"

#endif
