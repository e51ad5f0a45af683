#ifndef LACUNA_REORDER_H
#define LACUNA_REORDER_H

#include "lacuna/types.h"

#endif
