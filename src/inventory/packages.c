#include "inventory/packages.h"

#include "base/memory.h"
#include "base/path.h"
#include "base/text.h"

#include <errno.h>
#include <string.h>

bool name_is_shared_object(const char *name)
{
    const char *versioned = strstr(name, ".so.");
    return text_ends(name, ".so") ||
           (versioned && !versioned[4 + strspn(versioned + 4, "0123456789.")]);
}

struct package *package_from_label(enum manager manager, const char *label)
{
    struct string_list parts = text_split(label, "-");
    if (parts.count < 3)
        return NULL;
    struct package *package = NEW(struct package);
    package->manager = manager;
    package->version = parts.items[parts.count - 2];
    parts.count -= 2;
    package->name = text_join(&parts, "-");
    return package;
}

/* Directories are resolved for CUDA libraries alone (/lib may be /usr/lib), to spare the calls. */
void package_add_file(struct inventory *inventory, struct package *package, const char *path,
                      int64_t size, const char *digest)
{
    path = path_join(package->base->path, path);
    if (knowledge_library_of_file(inventory->knowledge, path_name(path))) {
        const struct file *directory = tree_find(inventory->tree, path_parent(path));
        if (directory && path_below(path, directory->path) != path_name(path))
            path = path_join(directory->path, path_name(path));
    }
    struct recorded_file *file = NEW(struct recorded_file);
    *file = (struct recorded_file){package, path, size, digest,
                                   map_get(&inventory->records_by_path, path)};
    map_put(&inventory->records_by_path, path, file);
    list_add(&package->files, file);
}

int package_read_record(struct inventory *inventory, struct package *package, const char *path,
                        void *(*parse)(struct file *record))
{
    const char *kind = package->manager == MANAGER_PIP ? "RECORD" : "conda record";
    const struct record_content *content =
        file_parsed(tree_find(inventory->tree, path), kind, parse);
    if (!content)
        return errno;
    LIST_EACH(const struct recorded_file, file, &content->files)
        package_add_file(inventory, package, file->path, file->size, file->digest);
    list_add_all(&package->top_names, &content->top_names);
    if (content->fault) {
        package->unreadable = true;
        inventory_note(inventory, path, "%s", content->fault);
    }
    return 0;
}

const struct recorded_file_list *package_files(struct inventory *inventory, struct package *package)
{
    if (!package->files_read) {
        package->files_read = true;
        if (package->manager == MANAGER_PIP)
            read_pip_record(inventory, package);
        if (package->manager == MANAGER_CONDA)
            read_conda_record(inventory, package);
    }
    return &package->files;
}

static void read_records_around(struct inventory *inventory, const struct file *entry)
{
    for (struct file *at = entry->parent; at != at->parent; at = at->parent) {
        struct site *site = map_get(&inventory->site_by_path, at->path);
        if (site || text_ends(at->name, "-packages"))
            LIST_EACH(struct package, package, &site_of(inventory, at)->distributions)
                package_files(inventory, package);
        if (map_get(&inventory->records_by_path, entry->path))
            return;
        if (file_find_directory(at, "conda-meta")) {
            read_conda_owners(inventory, at, entry);
            return;
        }
    }
    if (text_starts(entry->path, "/usr/") || text_starts(entry->path, "/opt/") ||
        text_starts(entry->path, "/lib"))
        read_system_owners(inventory, entry);
}

struct recorded_file_list package_claims(struct inventory *inventory, struct file *entry)
{
    struct recorded_file_list fitting = {0}, others = {0};
    read_records_around(inventory, entry);
    const struct file *file = file_follow(entry);
    for (const struct recorded_file *claim = map_get(&inventory->records_by_path, entry->path);
         claim; claim = claim->next_claim)
        list_add(file && claim->size == (int64_t)file->status.size ? &fitting : &others, claim);
    list_add_all(&fitting, &others);
    return fitting;
}

const struct recorded_file *package_record_in(struct inventory *inventory, struct file *directory,
                                              const char *name)
{
    struct file absent = {.parent = directory, .path = path_join(directory->path, name)};
    read_records_around(inventory, &absent);
    return map_get(&inventory->records_by_path, absent.path);
}

struct package *package_owning(struct inventory *inventory, struct file *entry)
{
    if (!entry)
        return NULL;
    struct file *file = file_follow(entry);
    struct recorded_file_list claims = package_claims(inventory, file ? file : entry);
    if (!claims.count && file && file != entry)
        claims = package_claims(inventory, entry);
    const struct recorded_file *best = list_first(&claims);
    return best ? best->package : NULL;
}
