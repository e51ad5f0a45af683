#ifndef LACUNA_TRIANGULAR_H
#define LACUNA_TRIANGULAR_H

#include "lacuna/types.h"

#endif
