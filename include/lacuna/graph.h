#ifndef LACUNA_GRAPH_H
#define LACUNA_GRAPH_H

#include "lacuna/types.h"

#endif
