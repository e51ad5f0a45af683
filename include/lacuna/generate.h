#ifndef LACUNA_GENERATE_H
#define LACUNA_GENERATE_H

#include "lacuna/types.h"

#endif
