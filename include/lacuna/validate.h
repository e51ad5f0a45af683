#ifndef LACUNA_VALIDATE_H
#define LACUNA_VALIDATE_H

#include "lacuna/types.h"

#endif
