#include "core/memory.h"

void *lac_take(lac_arena *arena, int64_t count, size_t size)
{
    void *block = NULL;
    if (!arena->status && arena->count == LAC_ARENA_BLOCKS)
        arena->status = lac_fail(LAC_ERROR_MEMORY, "an arena holds %d arrays", LAC_ARENA_BLOCKS);
    if (!arena->status)
        arena->status = lac_alloc(arena->stream, count, size, &block);
    if (arena->status)
        return NULL;
    arena->blocks[arena->count].address = block;
    arena->bytes += arena->blocks[arena->count++].bytes = count * (int64_t)size;
    return block;
}

void *lac_take_zeros(lac_arena *arena, int64_t count, size_t size)
{
    void *block = lac_take(arena, count, size);
    if (block)
        arena->status = lac_fill(arena->stream, block, 0, count, size);
    return block;
}

void *lac_arena_keep(lac_arena *arena, const void *block)
{
    for (int i = 0; i < arena->count; i++) {
        if (arena->blocks[i].address == block) {
            arena->bytes -= arena->blocks[i].bytes;
            arena->blocks[i] = arena->blocks[--arena->count];
            return (void *)block;
        }
    }
    return NULL;
}

void lac_arena_free(lac_arena *arena)
{
    while (arena->count > 0)
        lac_free(arena->stream, arena->blocks[--arena->count].address);
    arena->status = LAC_OK;
    arena->bytes = 0;
}
