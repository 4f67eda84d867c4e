/* One region for the whole run. A command is short-lived and its model is a web of shared
 * pointers, so nothing is freed singly. Running out of memory ends the program with status 2. */
#pragma once

#include <stddef.h>

#define NEW(type) ((type *)memory_alloc(sizeof(type)))
#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))
#define MIN_OF(a, b) ((a) < (b) ? (a) : (b))
#define MAX_OF(a, b) ((a) > (b) ? (a) : (b))

/* Zeroed, and never NULL. */
void *memory_alloc(size_t size) __attribute__((returns_nonnull));
void *memory_copy(const void *bytes, size_t size) __attribute__((returns_nonnull));

/* A larger home for `old`, in the same place if nothing was allocated since. `old` stays valid. */
void *memory_grow(void *old, size_t old_size, size_t size) __attribute__((returns_nonnull));

/* realloc for large, short-lived blocks, which the caller frees. */
void *memory_resize(void *block, size_t size) __attribute__((returns_nonnull));
void memory_free_pointer(void *pointer_to_block);
#define AUTO_FREE __attribute__((cleanup(memory_free_pointer)))
