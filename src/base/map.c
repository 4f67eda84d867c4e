#include "base/map.h"

#include "base/memory.h"

#include <stdint.h>
#include <string.h>

struct map_slot {
    const char *key;
    void *value;
    size_t hash;
};

static uint64_t mix(uint64_t hash, uint64_t word)
{
    hash = (hash ^ word) * 0x9e3779b97f4a7c15U;
    return hash ^ hash >> 32;
}

/* Keys are mostly long paths, so they are mixed a word at a time. */
static size_t hash_of(const char *key)
{
    size_t length = strlen(key);
    uint64_t hash = length;
    uint64_t word = 0;
    if (length < sizeof(word)) {
        while (*key)
            word = word << 8 | (unsigned char)*key++;
        return (size_t)mix(hash, word);
    }
    for (size_t at = 0; at + sizeof(word) < length; at += sizeof(word)) {
        memcpy(&word, key + at, sizeof(word));
        hash = mix(hash, word);
    }
    memcpy(&word, key + length - sizeof(word), sizeof(word));
    return (size_t)mix(hash, word);
}

static struct map_slot *find_slot(const struct map *map, const char *key, size_t hash)
{
    for (size_t index = hash;; index++) {
        struct map_slot *slot = &map->slots[index & (map->capacity - 1)];
        if (!slot->key || (slot->hash == hash && strcmp(slot->key, key) == 0))
            return slot;
    }
}

static void grow(struct map *map)
{
    struct map old = *map;
    map->capacity = old.capacity ? old.capacity * 2 : 16;
    map->slots = memory_alloc(map->capacity * sizeof(*map->slots));
    for (const struct map_slot *slot = old.slots; old.capacity--; slot++)
        if (slot->key)
            *find_slot(map, slot->key, slot->hash) = *slot;
}

void *map_get(const struct map *map, const char *key)
{
    return map->count ? find_slot(map, key, hash_of(key))->value : NULL;
}

void map_put(struct map *map, const char *key, const void *value)
{
    if (map->count * 4 >= map->capacity * 3)
        grow(map);
    size_t hash = hash_of(key);
    struct map_slot *slot = find_slot(map, key, hash);
    map->count += !slot->key;
    *slot = (struct map_slot){key, (void *)value, hash};
}
