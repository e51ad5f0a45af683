/* Reference counts, so that handles may be freed in any order. */
#ifndef LAC_CORE_OBJECT_H
#define LAC_CORE_OBJECT_H

#include "lacuna/types.h"

#include <stdatomic.h>

/* The first member of every handle, named `object`. It keeps its context alive. */
typedef struct lac_object {
    lac_context *context;
    atomic_int references;
    bool pooled;                   /* the context frees the struct; it may be retained again */
    void (*destroy)(void *handle); /* releases what the handle holds, but not the handle */
} lac_object;

/* A zeroed handle of `size` bytes with one reference, or NULL with the message set. */
void *lac_object_create(lac_context *context, size_t size, void (*destroy)(void *handle));

/* Both take any handle or NULL. Retaining returns the handle. */
void *lac_retain(const void *handle);
void lac_release(const void *handle);

/* Fails unless `handle`, called `name` in the message, is an object of `context`. */
lac_status lac_check_context(const lac_context *context, const void *handle, const char *name);

#endif
