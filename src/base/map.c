#include "base/map.h"

#include "base/memory.h"

#include <stdint.h>
#include <string.h>

struct map_slot {
    const char *key;
    void *value;
};

/* Keys are mostly long paths, so they are mixed a word at a time. */
static size_t hash_of(const char *key)
{
    size_t length = strlen(key);
    uint64_t hash = length;
    for (size_t at = 0; at < length; at += sizeof(hash)) {
        uint64_t word = 0;
        memcpy(&word, key + at, MIN_OF(sizeof(word), length - at));
        hash = (hash ^ word) * 0x9e3779b97f4a7c15U;
        hash ^= hash >> 32;
    }
    return (size_t)hash;
}

static struct map_slot *find_slot(const struct map *map, const char *key)
{
    size_t index = hash_of(key) & (map->capacity - 1);
    while (map->slots[index].key && strcmp(map->slots[index].key, key) != 0)
        index = (index + 1) & (map->capacity - 1);
    return &map->slots[index];
}

static void grow(struct map *map)
{
    struct map old = *map;
    map->capacity = old.capacity ? old.capacity * 2 : 16;
    map->slots = memory_alloc(map->capacity * sizeof(*map->slots));
    for (size_t i = 0; i < old.capacity; i++)
        if (old.slots[i].key)
            *find_slot(map, old.slots[i].key) = old.slots[i];
}

void *map_get(const struct map *map, const char *key)
{
    return map->count ? find_slot(map, key)->value : NULL;
}

void map_put(struct map *map, const char *key, const void *value)
{
    if (map->count * 2 >= map->capacity)
        grow(map);
    struct map_slot *slot = find_slot(map, key);
    map->count += !slot->key;
    *slot = (struct map_slot){key, (void *)value};
}
