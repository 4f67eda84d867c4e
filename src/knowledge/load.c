#include "knowledge/sections.h"

#include "base/embedded.h"
#include "base/memory.h"
#include "base/path.h"
#include "base/text.h"
#include "base/yaml_limits.h"

#include <errno.h>
#include <string.h>

enum { LARGEST_FILE = 4 << 20 };

static const char *read_built_in(struct knowledge *knowledge)
{
    const char *error = NULL;
    for (const struct embedded_file *file = embedded_files; file->name && !error; file++)
        if (text_starts(file->name, "knowledge/"))
            error = schema_bind(knowledge_sections, knowledge, file->name, embedded_bytes(file));
    return error;
}

static const char *read_file(struct knowledge *knowledge, struct tree *host, const char *path)
{
    BUFFER(content);
    const struct file *file = tree_find(host, path);
    if (file && file->status.size > LARGEST_FILE)
        return text_format("%s: larger than the limit of %d MiB", path, LARGEST_FILE >> 20);
    if (file && !file_is(file, FILE_REGULAR))
        return text_format("%s: not a regular file", path);
    int error = file ? file_read(file, LARGEST_FILE, &content) : errno;
    if (error)
        return text_format("%s: %s", path, strerror(error));
    struct bytes text = {(const uint8_t *)buffer_text(&content), content.length};
    size_t line;
    const char *excess = yaml_excess(text, &line);
    if (excess)
        return text_format("%s:%zu: %s", path, line, excess);
    return schema_read(knowledge_sections, knowledge, path, text);
}

/* Hidden files are editors' and archivers' leftovers, such as ._torch.yaml. */
static bool is_knowledge_file(const char *name)
{
    const char *extension = strrchr(name, '.');
    return *name != '.' && extension &&
           (strcasecmp(extension, ".yaml") == 0 || strcasecmp(extension, ".yml") == 0);
}

static const char *read_directory(struct knowledge *knowledge, const char *path)
{
    struct tree *host = tree_of_host();
    struct file *directory = tree_find(host, path);
    if (!file_is(directory, FILE_DIRECTORY))
        return read_file(knowledge, host, path);
    int list_error;
    const struct directory_entry_list *entries = file_list(directory, &list_error);
    const char *error = list_error ? text_format("%s: %s", path, strerror(list_error)) : NULL;
    LIST_EACH(const struct directory_entry, entry, entries)
        if (!error && is_knowledge_file(entry->name))
            error = read_file(knowledge, host, path_join(path, entry->name));
    return error;
}

static int compare_toolkits(const void *left, const void *right)
{
    return version_compare(toolkit_version(left), toolkit_version(right));
}

const struct knowledge *knowledge_load(const struct string_list *directories, const char **error)
{
    struct knowledge *knowledge = NEW(struct knowledge);
    *error = read_built_in(knowledge);
    for (size_t i = 0; directories && i < directories->count && !*error; i++)
        *error = read_directory(knowledge, directories->items[i]);
    /* The tests validate what is built in, which spares each start the cost. */
    if (!*error && directories && directories->count)
        *error = knowledge_validate(knowledge);
    if (*error)
        return NULL;
    LIST_EACH(const struct library, library, &knowledge->libraries)
        map_put(&knowledge->library_by_name, library->record.name, library);
    for (enum list_name name = 0; name < LIST_NAME_COUNT; name++)
        knowledge->list_by_name[name] = list_entry(knowledge, name);
    LIST_EACH(struct toolkit, toolkit, &knowledge->toolkits)
        toolkit->version = toolkit_version(toolkit);
    list_sort(&knowledge->toolkits, compare_toolkits);
    return knowledge;
}
