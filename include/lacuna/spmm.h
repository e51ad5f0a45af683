#ifndef LACUNA_SPMM_H
#define LACUNA_SPMM_H

#include "lacuna/types.h"

#endif
