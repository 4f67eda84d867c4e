#include "base/memory.h"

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
enum { BLOCK_SIZE = 256 * 1024, ALIGNMENT = 8 };

struct block {
    struct block *previous;
    char bytes[];
};

static struct block *newest_block;
static char *free_start;
static size_t free_size;

static _Noreturn void out_of_memory(void)
{
    fputs("cudaudit: out of memory\n", stderr);
    _exit(2);
}

static char *add_block(size_t size)
{
    struct block *block = size < (size_t)-1 / 2 ? calloc(1, sizeof(*block) + size) : NULL;
    if (!block)
        out_of_memory();
    block->previous = newest_block;
    newest_block = block;
    return block->bytes;
}

void *memory_alloc(size_t size)
{
    if (size > LARGEST_SHARED)
        return add_block(size);
    size = (size + ALIGNMENT - 1) & ~(size_t)(ALIGNMENT - 1);
    if (size > free_size || !free_start) {
        free_start = add_block(BLOCK_SIZE);
        free_size = BLOCK_SIZE;
    }
    void *result = free_start;
    free_start += size;
    free_size -= size;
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
    if (old && (char *)old + old_size == free_start && more <= free_size && more % ALIGNMENT == 0) {
        free_start += more;
        free_size -= more;
        return old;
    }
    void *grown = memory_alloc(size);
    return old ? memcpy(grown, old, old_size) : grown;
}

void *memory_resize(void *block, size_t size)
{
    void *resized = realloc(block, size ? size : 1);
    if (!resized)
        out_of_memory();
    return resized;
}

void memory_free_pointer(void *pointer_to_block)
{
    free(*(void **)pointer_to_block);
}
