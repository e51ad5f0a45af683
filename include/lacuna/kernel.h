#ifndef LACUNA_KERNEL_H
#define LACUNA_KERNEL_H

#include "lacuna/types.h"

#endif
