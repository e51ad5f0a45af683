/* Choosing some of the entries of sorted rows. Both calls replace the offsets and columns of `csr`
 * by new ones in `memory`, free the old ones if they were there too, and leave the values to a
 * gather through `map`. If every entry stays, they change nothing. */
#ifndef LAC_FORMATS_SELECT_H
#define LAC_FORMATS_SELECT_H

#include "formats/view.h"

/* Keeps one entry of each run of equal columns, and sets map->runs. */
lac_status lac_merge_duplicates(lac_arena *memory, lac_csr *csr, lac_value_map *map);

typedef struct {
    bool below, diagonal, above;
    bool small;
    double tolerance; /* the largest magnitude that is small */
} lac_unwanted;

/* Leaves out the unwanted entries, and sets map->positions. */
lac_status lac_drop_entries(lac_arena *memory, lac_csr *csr, lac_unwanted unwanted,
                            lac_value_map *map);

/* Makes a block from lac_alloc the arena's. */
static inline void lac_arena_hold(lac_arena *arena, void *block, int64_t count, size_t size)
{
    arena->blocks[arena->count].address = block;
    arena->bytes += arena->blocks[arena->count++].bytes = count * (int64_t)size;
}

static inline void lac_arena_hold_csr(lac_arena *arena, const lac_csr *csr)
{
    lac_arena_hold(arena, csr->offsets, csr->rows + 1, lac_index_size(csr->index));
    lac_arena_hold(arena, csr->columns, csr->entries, lac_index_size(csr->index));
    lac_arena_hold(arena, csr->values, csr->entries, lac_value_size(csr->type));
}

/* Points *array at `successor`, and frees the array before if it was the arena's. */
static inline void lac_arena_replace(lac_arena *arena, void **array, void *successor)
{
    lac_free(arena->stream, lac_arena_keep(arena, *array));
    *array = successor;
}

#endif
