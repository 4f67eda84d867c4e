/* What has been read from files, shared by a tree and all that are made from it, on any thread. It
 * points into none of them, so it outlives them. */
#pragma once

#include "base/map.h"
#include "base/workers.h"

#include <stdint.h>

enum { MOST_SHRUNKEN = 64 };

struct content_cache {
    struct arena *arenas[MOST_WORKERS];
    pthread_mutex_t lock;
    struct map by_key;
    /* "PATH cause" of the first failed read that may go otherwise the next time, or NULL. */
    const char *_Atomic unsteady_read;
    /* The paths of files that shrank or failed while they were mapped; a signal handler adds them.
     */
    const char *_Atomic shrunken[MOST_SHRUNKEN];
    _Atomic size_t shrunken_count;
    struct watchdog *watchdog;   /* NULL if no disk lies below */
    _Atomic uint64_t last_inode; /* of the files that exist only in overlays */
};

struct file;

/* It is freed with the current arena. */
struct content_cache *content_cache_new(void);
/* The calling thread's arena for what the cache keeps. */
struct arena *cache_arena(struct content_cache *cache);
void *cache_get(struct content_cache *cache, const char *key);
/* Returns what is kept under the key, which is another thread's value if that came first. */
void *cache_put(struct content_cache *cache, const char *key, void *value);

/* What `read` makes of the file's content, once for each `kind` and inode. `read` runs in the
 * cache's arena, and its result must not change afterwards. It returns NULL and sets errno if the
 * file cannot be read, and is then asked again the next time. A NULL file keeps errno. */
const void *file_parsed(struct file *file, const char *kind, void *(*read)(struct file *file));
