#ifndef LACUNA_SOLVE_H
#define LACUNA_SOLVE_H

#include "lacuna/types.h"

#endif
