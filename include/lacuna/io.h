#ifndef LACUNA_IO_H
#define LACUNA_IO_H

#include "lacuna/types.h"

#endif
