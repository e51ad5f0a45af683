#ifndef LACUNA_COLOR_H
#define LACUNA_COLOR_H

#include "lacuna/types.h"

#endif
