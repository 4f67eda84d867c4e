#include "base/memory.h"
#include "base/map.h"

#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* Under a sanitizer each allocation is a block of its own, so that overruns are caught. */
#ifdef CUDAUDIT_SANITIZE
enum { LARGEST_SHARED = 0 };
#else
enum { LARGEST_SHARED = 16 * 1024 };
#endif
enum { BLOCK_SIZE = 64 * 1024, ALIGNMENT = 8 };

struct block {
    struct block *previous;
    char bytes[];
};

struct finaliser {
    struct finaliser *previous;
    void (*release)(void *context);
    void *context;
};

struct arena {
    struct block *newest_block;
    char *free_start;
    size_t free_size;
    struct finaliser *newest_finaliser;
    struct map patterns;
};

static struct arena program_arena;
static _Thread_local struct arena *current = &program_arena;

_Noreturn void memory_exhausted(void)
{
    fputs("cudaudit: out of memory\n", stderr);
    _exit(2);
}

struct arena *arena_new(void)
{
    struct arena *arena = calloc(1, sizeof(*arena));
    if (!arena)
        memory_exhausted();
    return arena;
}

void arena_free(struct arena *arena)
{
    if (!arena)
        return;
    for (const struct finaliser *at = arena->newest_finaliser; at; at = at->previous)
        at->release(at->context);
    while (arena->newest_block) {
        struct block *block = arena->newest_block;
        arena->newest_block = block->previous;
        free(block);
    }
    free(arena);
}

static void free_inner(void *arena)
{
    arena_free(arena);
}

struct arena *arena_new_within(void)
{
    struct arena *arena = arena_new();
    arena_on_free(free_inner, arena);
    return arena;
}

struct arena *arena_current(void)
{
    return current;
}

struct arena *arena_switch(struct arena *arena)
{
    struct arena *outer = current;
    current = arena;
    return outer;
}

void arena_on_free(void (*release)(void *context), void *context)
{
    struct finaliser finaliser = {current->newest_finaliser, release, context};
    current->newest_finaliser = memory_copy(&finaliser, sizeof(finaliser));
}

struct map *arena_patterns(void)
{
    return &current->patterns;
}

void arena_restore(struct arena **outer)
{
    current = *outer;
}

void arena_release(struct arena **arena)
{
    arena_free(*arena);
}

static char *add_block(size_t size)
{
    struct block *block = size < (size_t)-1 / 2 ? calloc(1, sizeof(*block) + size) : NULL;
    if (!block)
        memory_exhausted();
    block->previous = current->newest_block;
    current->newest_block = block;
    return block->bytes;
}

void *memory_alloc(size_t size)
{
    if (size > LARGEST_SHARED)
        return add_block(size);
    size = (size + ALIGNMENT - 1) & ~(size_t)(ALIGNMENT - 1);
    struct arena *arena = current;
    if (size > arena->free_size || !arena->free_start) {
        arena->free_start = add_block(BLOCK_SIZE);
        arena->free_size = BLOCK_SIZE;
    }
    void *result = arena->free_start;
    arena->free_start += size;
    arena->free_size -= size;
    return result;
}

void *memory_copy(const void *bytes, size_t size)
{
    void *copy = memory_alloc(size);
    return size ? memcpy(copy, bytes, size) : copy;
}

void *memory_grow(void *old, size_t old_size, size_t size)
{
    size_t more = size - old_size;
    struct arena *arena = current;
    bool is_newest = old && (char *)old + old_size == arena->free_start;
    if (is_newest && more <= arena->free_size && more % ALIGNMENT == 0) {
        arena->free_start += more;
        arena->free_size -= more;
        return old;
    }
    void *grown = memory_alloc(size);
    return old ? memcpy(grown, old, old_size) : grown;
}

void *memory_resize(void *block, size_t size)
{
    void *resized = realloc(block, size ? size : 1);
    if (!resized)
        memory_exhausted();
    return resized;
}

void memory_free_pointer(void *pointer_to_block)
{
    free(*(void **)pointer_to_block);
}
