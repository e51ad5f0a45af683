#ifndef LACUNA_TRANSFORM_H
#define LACUNA_TRANSFORM_H

#include "lacuna/types.h"

#endif
