#include "lacuna/lacuna.h"
