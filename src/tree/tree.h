/* The view of files. Everything that cudaudit judges is read through a tree, and only a tree
 * resolves a path, so no link or ".." leads out of it. A tree remembers what it has seen: make a
 * new one to see later changes. Only one thread at a time may use a tree. */
#pragma once

#include "base/buffer.h"
#include "base/decode.h"
#include "base/list.h"
#include "base/map.h"
#include "tree/cache.h"
#include "tree/failures.h"
#include "tree/watchdog.h"

#include <stdint.h>
#include <sys/types.h>

enum file_kind { FILE_UNKNOWN, FILE_REGULAR, FILE_DIRECTORY, FILE_LINK, FILE_SPECIAL };

struct file_status {
    uint64_t device;
    uint64_t inode;
    uint64_t size;
    int64_t modified; /* nanoseconds since the epoch */
    mode_t mode;      /* permission bits */
    uid_t uid;
    gid_t gid;
    enum file_kind kind;
    bool is_placeholder;  /* for a library that an install will bring; only its name is known */
    bool may_be_abridged; /* of an image, so a read that ends early has failed */
};

/* One directory entry. Within a tree, equal paths give the same pointer. */
struct file {
    struct tree *tree;
    struct file *parent; /* the root is its own */
    const char *path;    /* absolute, with no link before its last name */
    const char *name;
    const char *target; /* of a link */
    struct file_status status;
    struct listing *listing;
    const char *identity;
    struct elf *elf; /* for src/elf */
};
DECLARE_LIST(file_list, struct file);

struct directory_entry {
    const char *name;
    enum file_kind kind; /* a hint, which may be FILE_UNKNOWN */
};
DECLARE_LIST(directory_entry_list, struct directory_entry);

/* A backend is given only absolute paths with no link before the last name. `status` and `list`
 * return 0 or an errno value; `open` returns a descriptor, or -1 and sets errno. */
struct tree_backend {
    int (*status)(void *state, const char *path, struct file_status *status, const char **target);
    int (*list)(void *state, const char *path, struct directory_entry_list *entries);
    int (*open)(void *state, const char *path);
};

struct tree {
    struct arena *arena; /* of its files and listings */
    struct content_cache *contents;
    const struct tree_backend *backend;
    void *state;
    const char *directory; /* where relative paths start */
    bool is_host;          /* the running system's own "/", whose code may be probed */
    struct file *root;
    struct map files;
    struct read_failure_list failures; /* one for each path */
    struct map failure_by_path;
    struct failure_watch watch;
};

/* A tree belongs to the arena in which it was made, and may be used from a shorter-lived one. */
struct tree *tree_new(const struct tree_backend *backend, void *state,
                      struct content_cache *contents);
/* The same files as they are now. */
struct tree *tree_reopen(const struct tree *tree);
/* The same with a content cache of its own, so that all that is read goes with the current arena.
 */
struct tree *tree_apart(const struct tree *tree);
/* As opposed to an overlay. */
bool tree_is_on_disk(const struct tree *tree);
/* The running system, with our working directory. */
struct tree *tree_of_host(void);
/* A directory of the running system taken as "/". NULL with errno set if it is none. */
struct tree *tree_of_root(const char *directory);

/* These return NULL and set errno as the kernel would. `tree_find` follows a final link. */
struct file *tree_find(struct tree *tree, const char *path);
struct file *tree_find_entry(struct tree *tree, const char *path);
struct file *tree_find_directory(struct tree *tree, const char *path);
struct file *file_find(struct file *directory, const char *path);
struct file *file_find_entry(struct file *directory, const char *path);
struct file *file_find_directory(struct file *directory, const char *path);
struct file *file_follow(struct file *entry);
/* Also adds to `visited` each entry that the way passes through, as far as it leads. */
struct file *tree_trace(struct tree *tree, const char *path, struct file_list *visited);

/* A link that leads nowhere, as opposed to one that may not be followed. */
bool entry_dangles(struct file *entry);
enum file_kind file_kind_of_mode(mode_t mode);
bool file_is(const struct file *file, enum file_kind kind);
/* Hard links are the same file. NULL is not the same as anything. */
bool file_same(const struct file *left, const struct file *right);
/* Whether one of them is that file, under whatever name. */
bool files_include(const struct file_list *files, const struct file *file);
/* A key that is equal for the same unchanged file, in any tree. */
const char *file_identity(struct file *file);
/* Orders files by path, for `list_sort`. */
int file_compare(const void *left, const void *right);

/* Entries sorted by name; `*error`, if given, is 0 or an errno value. NULL has no entries. */
const struct directory_entry_list *file_list(struct file *directory, int *error);
/* The paths that match a shell pattern, sorted and with links unresolved. `directory` is taken
 * literally, and is ignored if the pattern is absolute. */
struct string_list tree_glob(struct tree *tree, const char *directory, const char *pattern);

/* Opens a regular file; anything else fails, so a FIFO never blocks. -1 with errno set. */
int file_open(const struct file *file);
/* Reads at most `limit` bytes. Returns 0 or an errno value. */
int file_read(const struct file *file, size_t limit, struct buffer *content);
/* The same, decoded as text of the given kind. */
int file_read_as(const struct file *file, enum text_kind kind, size_t limit,
                 struct buffer *content);
/* All of the bytes, or EFBIG at once if there is more than `limit`. */
int file_read_whole(const struct file *file, size_t limit, struct buffer *content);
bool file_same_content(const struct file *left, const struct file *right);

enum { SMALL_TEXT_LIMIT = 1 << 20 };
/* The text of a small file, or NULL with errno set. */
const char *tree_text_as(struct tree *tree, const char *path, enum text_kind kind);
/* The same for TEXT_PLAIN. */
const char *tree_text(struct tree *tree, const char *path);
