#include "tree/tree.h"

#include "base/memory.h"
#include "base/text.h"

struct content_cache *content_cache_new(void)
{
    struct content_cache *cache = NEW(struct content_cache);
    pthread_mutex_init(&cache->lock, NULL);
    for (size_t i = 0; i < MOST_WORKERS; i++)
        cache->arenas[i] = arena_new_within();
    return cache;
}

struct arena *cache_arena(struct content_cache *cache)
{
    return cache->arenas[worker_number()];
}

void *cache_get(struct content_cache *cache, const char *key)
{
    LOCKED(&cache->lock);
    return map_get(&cache->by_key, key);
}

void *cache_put(struct content_cache *cache, const char *key, void *value)
{
    IN_ARENA(cache_arena(cache));
    LOCKED(&cache->lock);
    void *first = map_get(&cache->by_key, key);
    if (!first)
        map_put(&cache->by_key, text_copy(key), value);
    return first ? first : value;
}

const void *file_parsed(struct file *file, const char *kind, void *(*read)(struct file *file))
{
    if (!file)
        return NULL;
    struct content_cache *cache = file->tree->contents;
    const char *key = text_concat(kind, file_identity(file));
    void *parsed = cache_get(cache, key);
    if (parsed)
        return parsed;
    IN_ARENA(cache_arena(cache));
    parsed = read(file);
    return parsed ? cache_put(cache, key, parsed) : NULL;
}
