/* Memory comes from the current arena and is freed with it, never singly. There are three
 * lifetimes: the knowledge, the cache of ELF summaries, and one audit or simulation. Whatever
 * fills a cache lazily must do so in the arena of the cache's owner. Running out of memory ends the
 * program with status 2. */
#pragma once

#include <stddef.h>

#define NEW(type) ((type *)memory_alloc(sizeof(type)))
#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))
#define MIN_OF(a, b) ((a) < (b) ? (a) : (b))
#define MAX_OF(a, b) ((a) > (b) ? (a) : (b))

struct arena;

struct arena *arena_new(void) __attribute__((returns_nonnull));
/* One that is freed with the current arena, for what other threads fill. */
struct arena *arena_new_within(void) __attribute__((returns_nonnull));
/* It must not be the current one. NULL is ignored. */
void arena_free(struct arena *arena);
/* At first this is the program's own, which is never freed. */
struct arena *arena_current(void);
/* Returns the one that was current. */
struct arena *arena_switch(struct arena *arena);
/* Calls `release` when the current arena is freed. */
void arena_on_free(void (*release)(void *context), void *context);
/* The current arena's table of compiled patterns, for pattern.c. */
struct map *arena_patterns(void);

/* Makes `arena` the current one until the end of the block. */
#define IN_ARENA(inner)                                                                            \
    __attribute__((cleanup(arena_restore), unused)) struct arena *outer_arena = arena_switch(inner)
/* A new arena, which is freed at the end of the block. */
// NOLINTNEXTLINE(bugprone-macro-parentheses)
#define SCRATCH_ARENA(name) __attribute__((cleanup(arena_release))) struct arena *name = arena_new()
void arena_restore(struct arena **outer);
void arena_release(struct arena **arena);

/* For a library that would pass off a lack of memory as bad input. */
_Noreturn void memory_exhausted(void);

/* Zeroed, and never NULL. */
void *memory_alloc(size_t size) __attribute__((returns_nonnull));
void *memory_copy(const void *bytes, size_t size) __attribute__((returns_nonnull));

/* A larger home for `old`, in the same place if nothing was allocated since. `old` stays valid. */
void *memory_grow(void *old, size_t old_size, size_t size) __attribute__((returns_nonnull));

/* realloc for large, short-lived blocks, which the caller frees. */
void *memory_resize(void *block, size_t size) __attribute__((returns_nonnull));
void memory_free_pointer(void *pointer_to_block);
#define AUTO_FREE __attribute__((cleanup(memory_free_pointer)))
