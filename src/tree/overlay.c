#include "tree/overlay.h"

#include "base/bytes.h"
#include "base/memory.h"
#include "base/path.h"
#include "base/text.h"

#include <errno.h>
#include <sys/mman.h>
#include <unistd.h>

/* Keeps what the overlay holds apart from every real device. */
static const uint64_t OVERLAY_DEVICE = UINT64_MAX;

struct slot {
    struct overlay_entry entry; /* of kind FILE_UNKNOWN once removed */
    bool hides_base;            /* a directory that replaced something else */
};

struct overlay {
    struct arena *arena;
    struct content_cache *contents;
    struct tree *base;
    struct map slots;  /* by resolved path */
    struct map names;  /* for each directory, the list of its slots' names */
    struct tree *view; /* resolves parents while the overlay is filled */
};

static struct file *base_file(const struct overlay *overlay, const char *path)
{
    struct file *file = overlay->base ? tree_find_entry(overlay->base, path) : NULL;
    if (!file && overlay->base && errno != ENOTDIR)
        return NULL;
    errno = ENOENT;
    if (!file || !text_equal(file->path, path))
        return NULL;
    const struct slot *parent = map_get(&overlay->slots, file->parent->path);
    return parent && parent->hides_base ? NULL : file;
}

static int overlay_status(void *state, const char *path, struct file_status *status,
                          const char **target)
{
    const struct overlay *overlay = state;
    const struct slot *slot = map_get(&overlay->slots, path);
    const struct file *file = slot ? NULL : base_file(overlay, path);
    if (!slot && !file)
        return errno;
    *status = slot ? slot->entry.status : file->status;
    *target = slot ? slot->entry.target : file->target;
    return status->kind == FILE_UNKNOWN ? ENOENT : 0;
}

static int overlay_list(void *state, const char *path, struct directory_entry_list *entries)
{
    const struct overlay *overlay = state;
    const struct slot *own = map_get(&overlay->slots, path);
    const struct string_list *names = map_get(&overlay->names, path);
    struct file *below = own && own->hides_base ? NULL : base_file(overlay, path);
    int error = 0;
    LIST_EACH(const struct directory_entry, entry, file_list(below, below ? &error : NULL))
        if (!names || !map_get(&overlay->slots, path_join(path, entry->name)))
            list_add(entries, entry);
    for (size_t i = 0; names && i < names->count; i++) {
        const struct slot *slot = map_get(&overlay->slots, path_join(path, names->items[i]));
        struct directory_entry entry = {names->items[i], slot->entry.status.kind};
        if (entry.kind != FILE_UNKNOWN)
            list_add_copy(entries, &entry);
    }
    return error;
}

static int overlay_open(void *state, const char *path)
{
    const struct overlay *overlay = state;
    const struct slot *slot = map_get(&overlay->slots, path);
    if (!slot)
        return file_open(base_file(overlay, path));
    errno = ENODATA;
    return slot->entry.open ? slot->entry.open(slot->entry.context) : -1;
}

struct tree *overlay_tree(struct overlay *overlay)
{
    static const struct tree_backend backend = {overlay_status, overlay_list, overlay_open};
    struct tree *tree = tree_new(&backend, overlay, overlay->contents);
    if (overlay->base)
        tree->directory = overlay->base->directory;
    return tree;
}

struct tree *overlay_tree_over(const struct overlay *overlay, struct tree *base)
{
    struct overlay *moved = memory_copy(overlay, sizeof(*overlay));
    moved->base = base;
    return overlay_tree(moved);
}

struct overlay *overlay_new(struct tree *base)
{
    struct overlay *overlay = NEW(struct overlay);
    overlay->arena = arena_current();
    overlay->contents = base ? base->contents : content_cache_new();
    overlay->base = base;
    overlay->view = overlay_tree(overlay);
    return overlay;
}

static void store(struct overlay *overlay, struct file *directory, const char *name,
                  const struct overlay_entry *entry)
{
    IN_ARENA(overlay->arena);
    const char *path = path_join(directory->path, name);
    struct slot *slot = map_get(&overlay->slots, path);
    if (!slot) {
        struct string_list *names = map_get(&overlay->names, directory->path);
        if (!names)
            map_put(&overlay->names, directory->path, names = NEW(struct string_list));
        list_add(names, path_name(path));
        map_put(&overlay->slots, path, slot = NEW(struct slot));
    }
    slot->entry = *entry;
    if (entry->target)
        slot->entry.target = text_copy(entry->target);
    slot->hides_base = entry->status.kind == FILE_DIRECTORY;
    if (!entry->status.device && !entry->status.inode) {
        slot->entry.status.device = OVERLAY_DEVICE;
        slot->entry.status.inode = ++overlay->contents->last_inode;
    }
    /* What the view knows below a directory goes with it. */
    if (file_is(map_get(&overlay->view->files, path), FILE_DIRECTORY))
        overlay->view->files = (struct map){0};
    map_put(&overlay->view->files, path, NULL);
}

static bool is_plain_name(const char *name)
{
    return *name && !text_equal(name, ".") && !text_equal(name, "..");
}

static struct file *make_directories(struct overlay *overlay, const char *path)
{
    static const struct overlay_entry directory = {
        .status = {.kind = FILE_DIRECTORY, .mode = 0755}};
    struct file *at = tree_find_directory(overlay->view, path);
    if (at || errno != ENOENT)
        return at;
    at = overlay->view->root;
    struct string_list names = text_words(path, "/");
    LIST_EACH(const char, name, &names) {
        if (!file_find_entry(at, name) && errno == ENOENT)
            store(overlay, at, name, &directory);
        if (!(at = file_find_directory(at, name)))
            break;
    }
    return at;
}

int overlay_put(struct overlay *overlay, const char *path, const struct overlay_entry *entry)
{
    path = path_tidy(path_join("/", path));
    if (entry->status.kind == FILE_DIRECTORY)
        return make_directories(overlay, path) ? 0 : errno;
    if (!is_plain_name(path_name(path)))
        return EISDIR;
    struct file *directory = make_directories(overlay, path_parent(path));
    if (!directory)
        return errno;
    store(overlay, directory, path_name(path), entry);
    return 0;
}

int overlay_put_link(struct overlay *overlay, const char *path, const char *target)
{
    struct overlay_entry link = {.status = {.kind = FILE_LINK, .mode = 0777}, .target = target};
    return overlay_put(overlay, path, &link);
}

static int open_bytes(void *context)
{
    const struct bytes *bytes = context;
    int fd = memfd_create("cudaudit", MFD_CLOEXEC);
    if (fd < 0 || pwrite(fd, bytes->start, bytes->size, 0) == (ssize_t)bytes->size)
        return fd;
    close(fd);
    errno = ENOMEM;
    return -1;
}

static struct overlay_entry file_with(struct overlay *overlay, const void *bytes, size_t size)
{
    IN_ARENA(overlay->arena);
    struct bytes *copy = NEW(struct bytes);
    *copy = (struct bytes){memory_copy(bytes, size), size};
    return (struct overlay_entry){.status = {.kind = FILE_REGULAR, .mode = 0644, .size = size},
                                  .open = open_bytes,
                                  .context = copy};
}

int overlay_put_bytes(struct overlay *overlay, const char *path, const void *bytes, size_t size)
{
    struct overlay_entry file = file_with(overlay, bytes, size);
    return overlay_put(overlay, path, &file);
}

int overlay_put_executable(struct overlay *overlay, const char *path, const struct buffer *bytes)
{
    struct overlay_entry file = file_with(overlay, bytes->bytes, bytes->length);
    file.status.mode = 0755;
    return overlay_put(overlay, path, &file);
}

int overlay_put_placeholder(struct overlay *overlay, const char *path, const struct buffer *library)
{
    struct overlay_entry file = file_with(overlay, library->bytes, library->length);
    file.status.is_placeholder = true;
    return overlay_put(overlay, path, &file);
}

void overlay_remove(struct overlay *overlay, const char *path)
{
    struct file *entry = tree_find_entry(overlay->view, path);
    if (entry && entry != overlay->view->root)
        store(overlay, entry->parent, entry->name, &(struct overlay_entry){0});
}

const struct file *overlay_find(struct overlay *overlay, const char *path)
{
    return tree_find(overlay->view, path);
}
