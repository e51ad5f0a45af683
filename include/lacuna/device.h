#ifndef LACUNA_DEVICE_H
#define LACUNA_DEVICE_H

#include "lacuna/types.h"

#endif
