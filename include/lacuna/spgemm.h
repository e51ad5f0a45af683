#ifndef LACUNA_SPGEMM_H
#define LACUNA_SPGEMM_H

#include "lacuna/types.h"

#endif
