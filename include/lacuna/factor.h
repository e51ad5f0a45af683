#ifndef LACUNA_FACTOR_H
#define LACUNA_FACTOR_H

#include "lacuna/types.h"

#endif
