/* conda packages: the JSON records in conda-meta. Parsing them all would take longer than the
 * rest of a scan, so they are first sifted by name and then by a search for the path. */
#include "inventory/packages.h"

#include "base/memory.h"
#include "base/path.h"
#include "base/text.h"

#include <errno.h>
#include <jansson.h>
#include <string.h>

const struct package_list *conda_packages(struct inventory *inventory, struct file *prefix)
{
    struct package_list *packages = map_get(&inventory->conda_by_path, prefix->path);
    if (packages)
        return packages;
    map_put(&inventory->conda_by_path, prefix->path, packages = NEW(struct package_list));
    struct file *records = file_find_directory(prefix, "conda-meta");
    LIST_EACH(const struct directory_entry, entry, inventory_list(inventory, records)) {
        struct package *package =
            text_ends(entry->name, ".json") ? package_from_label(MANAGER_CONDA, entry->name) : NULL;
        if (!package)
            continue;
        package->record = path_join(records->path, entry->name);
        package->base = prefix;
        list_add(packages, package);
    }
    return packages;
}

static void add_described_file(struct record_content *record, json_t *item)
{
    const char *path =
        json_string_value(json_is_object(item) ? json_object_get(item, "_path") : item);
    if (!path || !name_is_shared_object(path))
        return;
    json_t *size = json_object_get(item, "size_in_bytes");
    const char *digest = json_string_value(json_object_get(item, "sha256"));
    bool is_link = text_equal(json_string_value(json_object_get(item, "path_type")), "softlink");
    struct recorded_file file = {
        .path = text_copy(path),
        .size = json_is_integer(size) && !is_link ? json_integer_value(size) : -1,
        .digest = is_link ? NULL : text_copy_or_null(digest)};
    list_add_copy(&record->files, &file);
}

static void *parse_record(struct file *file)
{
    BUFFER(content);
    if ((errno = file_read_whole(file, LARGEST_RECORD, &content)))
        return NULL;
    json_error_t problem;
    json_t *document = json_loadb(content.bytes, content.length, 0, &problem);
    struct record_content *record = NEW(struct record_content);
    if (!document)
        record->fault = text_format("is not valid JSON: line %d: %s", problem.line, problem.text);
    json_t *items = json_object_get(json_object_get(document, "paths_data"), "paths");
    if (!json_array_size(items))
        items = json_object_get(document, "files");
    for (size_t i = 0; i < json_array_size(items); i++)
        add_described_file(record, json_array_get(items, i));
    json_decref(document);
    return record;
}

void read_conda_record(struct inventory *inventory, struct package *package)
{
    int error = package_read_record(inventory, package, package->record, parse_record);
    if (!error)
        return;
    package->unreadable = true;
    inventory_note(inventory, package->record, "cannot be read: %s", strerror(error));
}

/* The record's quoted strings that may name a shared object, with their quotes. */
static void *sift_record(struct file *file)
{
    BUFFER(content);
    BUFFER(strings);
    if ((errno = file_read_whole(file, LARGEST_RECORD, &content)))
        return NULL;
    for (const char *at = content.bytes, *found; (found = strstr(at, ".so"));) {
        const char *start = memrchr(at, '"', (size_t)(found - at));
        at = strchrnul(found, '"');
        if (start)
            buffer_format(&strings, "%.*s\"", (int)(at - start), start);
    }
    return buffer_finish(&strings);
}

static const char *sifted_record(struct inventory *inventory, const struct package *package)
{
    return text_or(
        file_parsed(tree_find(inventory->tree, package->record), "conda strings", sift_record), "");
}

struct string_list conda_mentioned_libraries(struct inventory *inventory,
                                             const struct package *package)
{
    struct string_list paths = {0}, strings = text_words(sifted_record(inventory, package), "\"");
    LIST_EACH(const char, string, &strings)
        if (name_is_shared_object(string))
            list_add(&paths, path_join(package->base->path, string));
    return paths;
}

void read_conda_owners(struct inventory *inventory, struct file *prefix, const struct file *entry)
{
    const struct package_list *packages = conda_packages(inventory, prefix);
    const struct string_list *likely = knowledge_list(inventory->knowledge, LIST_CUDA_PACKAGES);
    LIST_EACH(struct package, package, packages)
        if (!package->files_read && text_matches_any(package->name, likely))
            package_files(inventory, package);
    const char *quoted_path = text_format("\"%s\"", path_below(entry->path, prefix->path));
    LIST_EACH(struct package, package, packages) {
        if (map_get(&inventory->records_by_path, entry->path))
            return;
        if (!package->files_read && strstr(sifted_record(inventory, package), quoted_path))
            package_files(inventory, package);
    }
}
