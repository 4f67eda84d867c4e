/* The dynamic loader that a tree has, and how it is configured. */
#pragma once

#include "loader/cache.h"

/* The loader for one kind of machine. */
struct platform {
    struct elf machine; /* only its class, byte order and machine are set */
    const char *interpreter;
    struct string_list default_directories;
    const char *lib, *name;            /* what $LIB and $PLATFORM stand for */
    struct string_list subdirectories; /* searched, in this order, before each directory itself */
    struct version glibc;
    bool has_libc;
    struct map places; /* for search.c */
};
DECLARE_LIST(platform_list, struct platform);

struct loader_system {
    struct inventory *inventory;
    struct cache_entry_list cache;
    struct map cache_by_name; /* lists of those */
    bool has_cache;
    const char *cache_problem;
    struct configured_directory_list configured;
    struct string_list preloads; /* names from /etc/ld.so.preload */
    /* Globs of names that are taken as present wherever they are not found, such as those that a
     * package's dependencies supply. */
    struct string_list assumed;
    struct map mapped; /* by soname: the struct file that the process under audit has */
    struct platform_list platforms;
    struct map started_programs; /* for process.c: struct process, by the program's path */
};

/* Also tells the inventory which directories the loader knows. */
struct loader_system *loader_system_read(struct inventory *inventory);
/* For the machine of `like`; given NULL, for the tree's own. */
struct platform *loader_platform(struct loader_system *system, const struct elf *like);
/* The path that the cache gives for a name, or NULL. */
const char *loader_cached_path(const struct loader_system *system, const struct platform *platform,
                               const char *name);
/* The line of ld.so.conf that names the directory, or NULL. */
const char *loader_configured_at(const struct loader_system *system, const struct file *directory);
/* The directories that ldconfig reads, in its order: struct file. */
struct file_list loader_cached_directories(struct loader_system *system);
/* Replaces the cache by what ldconfig would write for the tree as it is. */
void loader_predict_cache(struct loader_system *system);
