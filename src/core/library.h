/* Vendor libraries are loaded on first use, so that one binary runs with or without them and a
 * run on the CPU never pays for their start-up. */
#ifndef LAC_CORE_LIBRARY_H
#define LAC_CORE_LIBRARY_H

#include "lacuna/types.h"

typedef struct {
    const char *name;
    void *slot; /* the address of a function pointer */
} lac_symbol;

typedef struct {
    const char *file;
    const lac_symbol *symbols;
    size_t count;
    bool loaded;
} lac_library;

/* Fills the slots, once, from any thread. LAC_ERROR_UNAVAILABLE says what is missing. */
lac_status lac_library_load(lac_library *library);

#endif
