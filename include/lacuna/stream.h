#ifndef LACUNA_STREAM_H
#define LACUNA_STREAM_H

#include "lacuna/types.h"

#endif
