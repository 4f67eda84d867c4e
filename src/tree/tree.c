#include "tree/tree.h"

#include "base/memory.h"
#include "base/text.h"

#include <errno.h>
#include <limits.h>
#include <string.h>

enum { MOST_LINKS = 40 }; /* as in Linux */

struct listing {
    struct directory_entry_list entries;
    int error;
};

struct walk {
    int links_left;
    struct file_list *visited;
};

/* Stands in the table for each path known not to exist. */
static struct file absent;

static struct file *fail(int error)
{
    errno = error;
    return NULL;
}

struct tree *tree_new(const struct tree_backend *backend, void *state,
                      struct content_cache *contents)
{
    struct tree *tree = NEW(struct tree);
    struct file *root = NEW(struct file);
    *root = (struct file){.tree = tree, .parent = root, .path = "/", .name = ""};
    *tree = (struct tree){.arena = arena_current(),
                          .contents = contents,
                          .backend = backend,
                          .state = state,
                          .directory = "/",
                          .root = root};
    tree_record_failure(tree, "/", backend->status(state, "/", &root->status, &root->target));
    root->status.kind = FILE_DIRECTORY;
    return tree;
}

struct tree *tree_reopen(const struct tree *tree)
{
    struct tree *fresh = tree_new(tree->backend, tree->state, tree->contents);
    fresh->directory = tree->directory;
    fresh->is_host = tree->is_host;
    return fresh;
}

struct tree *tree_apart(const struct tree *tree)
{
    struct tree *apart = tree_reopen(tree);
    apart->contents = content_cache_new();
    apart->contents->watchdog = tree->contents->watchdog;
    return apart;
}

static bool listing_lacks(const struct listing *listing, const char *name)
{
    if (!listing || listing->error)
        return false;
    for (size_t low = 0, high = listing->entries.count; low < high;) {
        size_t middle = (low + high) / 2;
        const struct directory_entry *entry = listing->entries.items[middle];
        int order = strcmp(name, entry->name);
        if (order == 0)
            return false;
        if (order < 0)
            high = middle;
        else
            low = middle + 1;
    }
    return true;
}

static struct file *child_of(struct file *directory, const char *name, size_t length)
{
    struct tree *tree = directory->tree;
    char path[PATH_MAX];
    size_t start = directory == tree->root ? 0 : strlen(directory->path);
    if (start + length + 2 > sizeof(path))
        return fail(ENAMETOOLONG);
    memcpy(path, directory->path, start);
    path[start++] = '/';
    memcpy(path + start, name, length);
    path[start + length] = '\0';

    struct file *file = map_get(&tree->files, path);
    if (file)
        return file == &absent ? fail(ENOENT) : file;
    if (listing_lacks(directory->listing, path + start))
        return fail(ENOENT);
    IN_ARENA(tree->arena);
    struct file found = {.tree = tree, .parent = directory};
    int error = tree->backend->status(tree->state, path, &found.status, &found.target);
    if (error == ENOENT)
        map_put(&tree->files, text_copy(path), &absent);
    /* Only the directory's mode can deny a look at an entry. */
    if (error == EACCES && (directory->status.mode & 0111) != 0111)
        return fail(file_record_failure(directory, error));
    if (error)
        return fail(tree_record_failure(tree, path, error));
    found.path = text_copy(path);
    found.name = found.path + start;
    file = memory_copy(&found, sizeof(found));
    map_put(&tree->files, file->path, file);
    return file;
}

/* Most absolute paths lead into a directory that is known under that very path. */
static struct file *skip_known_directories(struct tree *tree, const char **path)
{
    char parent[PATH_MAX];
    size_t length = (size_t)(strrchr(*path, '/') - *path);
    if (length >= sizeof(parent))
        return tree->root;
    *(char *)mempcpy(parent, *path, length) = '\0';
    struct file *directory = map_get(&tree->files, parent);
    if (!file_is(directory, FILE_DIRECTORY))
        return tree->root;
    *path += length;
    return directory;
}

static struct file *resolve(struct file *at, const char *path, bool follow_last, struct walk *walk)
{
    if (!*path)
        return fail(ENOENT);
    if (*path == '/')
        at = walk->visited ? at->tree->root : skip_known_directories(at->tree, &path);
    while (at && *path) {
        if (at->status.kind != FILE_DIRECTORY)
            return fail(ENOTDIR);
        const char *name = path + strspn(path, "/");
        size_t length = strcspn(name, "/");
        path = name + length;
        if (length == 0 || (length == 1 && name[0] == '.'))
            continue;
        bool upwards = length == 2 && name[0] == '.' && name[1] == '.';
        at = upwards ? at->parent : child_of(at, name, length);
        if (at && walk->visited)
            list_add(walk->visited, at);
        if (at && at->status.kind == FILE_LINK && (*path || follow_last))
            at = walk->links_left-- > 0 ? resolve(at->parent, at->target, true, walk) : fail(ELOOP);
    }
    return at;
}

struct file *file_find(struct file *directory, const char *path)
{
    return directory ? resolve(directory, path, true, &(struct walk){MOST_LINKS, NULL}) : NULL;
}

struct file *file_find_entry(struct file *directory, const char *path)
{
    return directory ? resolve(directory, path, false, &(struct walk){MOST_LINKS, NULL}) : NULL;
}

struct file *file_find_directory(struct file *directory, const char *path)
{
    struct file *file = file_find(directory, path);
    return file && !file_is(file, FILE_DIRECTORY) ? fail(ENOTDIR) : file;
}

struct file *file_follow(struct file *entry)
{
    return file_is(entry, FILE_LINK) ? file_find(entry->parent, entry->name) : entry;
}

static struct file *start_for(struct tree *tree, const char *path)
{
    return *path == '/' ? tree->root : file_find(tree->root, tree->directory);
}

struct file *tree_find(struct tree *tree, const char *path)
{
    return file_find(start_for(tree, path), path);
}

struct file *tree_find_entry(struct tree *tree, const char *path)
{
    return file_find_entry(start_for(tree, path), path);
}

struct file *tree_find_directory(struct tree *tree, const char *path)
{
    return file_find_directory(start_for(tree, path), path);
}

struct file *tree_trace(struct tree *tree, const char *path, struct file_list *visited)
{
    list_add(visited, tree->root);
    if (*path != '/')
        path = text_format("%s/%s", tree->directory, path);
    return resolve(tree->root, path, true, &(struct walk){MOST_LINKS, visited});
}

bool entry_dangles(struct file *entry)
{
    return file_is(entry, FILE_LINK) && !file_follow(entry) &&
           (errno == ENOENT || errno == ELOOP || errno == ENOTDIR);
}

bool file_is(const struct file *file, enum file_kind kind)
{
    return file && file->status.kind == kind;
}

bool file_same(const struct file *left, const struct file *right)
{
    return left && right && left->status.device == right->status.device &&
           left->status.inode == right->status.inode;
}

const char *file_identity(struct file *file)
{
    const struct file_status *status = &file->status;
    if (file->identity)
        return file->identity;
    IN_ARENA(file->tree->arena);
    /* Five bits to a letter, since printf would take a twentieth of a scan. */
    uint64_t numbers[] = {status->device, status->inode, status->size, (uint64_t)status->modified};
    char text[COUNT_OF(numbers) * 14], *end = text;
    for (size_t i = 0; i < COUNT_OF(numbers); i++) {
        for (; numbers[i]; numbers[i] >>= 5)
            *end++ = (char)('A' + (numbers[i] & 31));
        *end++ = ':';
    }
    return file->identity = text_slice(text, (size_t)(end - text));
}

int file_compare(const void *left, const void *right)
{
    return strcmp(((const struct file *)left)->path, ((const struct file *)right)->path);
}

static int compare_entries(const void *left, const void *right)
{
    return strcmp(((const struct directory_entry *)left)->name,
                  ((const struct directory_entry *)right)->name);
}

const struct directory_entry_list *file_list(struct file *directory, int *error)
{
    static const struct listing none = {.error = ENOTDIR};
    if (file_is(directory, FILE_DIRECTORY) && !directory->listing) {
        struct tree *tree = directory->tree;
        IN_ARENA(tree->arena);
        struct listing *listing = directory->listing = NEW(struct listing);
        listing->error = tree->backend->list(tree->state, directory->path, &listing->entries);
        list_sort(&listing->entries, compare_entries);
    }
    const struct listing *listing = directory && directory->listing ? directory->listing : &none;
    if (listing->error && listing != &none)
        file_record_failure(directory, listing->error);
    if (error)
        *error = listing->error;
    return &listing->entries;
}

bool files_include(const struct file_list *files, const struct file *file)
{
    LIST_EACH(const struct file, other, files)
        if (file_same(other, file))
            return true;
    return false;
}
