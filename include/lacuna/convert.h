#ifndef LACUNA_CONVERT_H
#define LACUNA_CONVERT_H

#include "lacuna/types.h"

#endif
