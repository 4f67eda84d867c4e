#include "inventory/inventory.h"

#include "base/memory.h"
#include "base/path.h"
#include "base/text.h"
#include "inventory/shell.h"

#include <errno.h>
#include <string.h>

struct inventory *inventory_new(struct tree *tree, const struct knowledge *knowledge,
                                const struct variables *variables, bool every_home)
{
    struct inventory *inventory = NEW(struct inventory);
    inventory->tree = tree;
    inventory->knowledge = knowledge;
    inventory->variables = *variables;
    inventory->most_environments = SIZE_MAX;
    if (every_home)
        inventory_read_accounts(inventory);
    inventory_add_home(inventory, variables_get(variables, "HOME"), NULL);
    return inventory;
}

void inventory_note(struct inventory *inventory, const char *path, const char *format, ...)
{
    BUFFER(message);
    va_list arguments;
    va_start(arguments, format);
    buffer_vformat(&message, format, arguments);
    va_end(arguments);
    LIST_EACH(const struct note, note, &inventory->notes)
        if (text_equal(note->path, path) && text_equal(note->message, buffer_text(&message)))
            return;
    struct note note = {path, buffer_finish(&message)};
    list_add_copy(&inventory->notes, &note);
}

static void note_error(struct inventory *inventory, const char *path, int error)
{
    if (error == EINVAL || error == EISDIR)
        inventory_note(inventory, path, "is not a regular file");
    else if (error && error != ETIMEDOUT && error != ENOENT && error != ENOTDIR)
        inventory_note(inventory, path, "cannot be read: %s", strerror(error));
}

const struct directory_entry_list *inventory_list(struct inventory *inventory,
                                                  struct file *directory)
{
    int error;
    const struct directory_entry_list *entries = file_list(directory, &error);
    if (directory)
        note_error(inventory, directory->path, error);
    return entries;
}

const char *inventory_text_as(struct inventory *inventory, const char *path, enum text_kind kind)
{
    const char *text = tree_text_as(inventory->tree, path, kind);
    if (!text)
        note_error(inventory, path, errno);
    return text;
}

const char *inventory_text(struct inventory *inventory, const char *path)
{
    return inventory_text_as(inventory, path, TEXT_PLAIN);
}

static void add_matches(struct inventory *inventory, const char *directory, const char *pattern,
                        struct string_list *paths)
{
    struct string_list matches = tree_glob(inventory->tree, directory, pattern);
    list_add_all(paths, &matches);
}

static struct string_list places_in(struct inventory *inventory, enum list_name list_name,
                                    const struct string_list *homes)
{
    /* These are guesses at where things are, so nothing that was found depends on them. */
    WATCH_FAILURES(inventory->tree, NULL);
    struct string_list paths = {0};
    LIST_EACH(const char, pattern, knowledge_list(inventory->knowledge, list_name)) {
        if (*pattern != '~')
            add_matches(inventory, "/", pattern, &paths);
        else
            LIST_EACH(const char, home, homes)
                add_matches(inventory, home, pattern + strspn(pattern, "~/"), &paths);
    }
    return paths;
}

struct string_list inventory_places(struct inventory *inventory, enum list_name list_name)
{
    return places_in(inventory, list_name, &inventory->homes);
}

struct string_list inventory_variable_places(struct inventory *inventory, enum list_name list_name)
{
    struct string_list paths = {0};
    LIST_EACH(const char, item, knowledge_list(inventory->knowledge, list_name)) {
        size_t length = strcspn(item, "/");
        struct string_list entries =
            text_words(variables_get(&inventory->variables, text_slice(item, length)), ":");
        LIST_EACH(const char, entry, &entries)
            add_matches(inventory, entry, item + length + (item[length] == '/'), &paths);
    }
    return paths;
}

const char *inventory_which(struct inventory *inventory, const struct variables *variables,
                            const char *program)
{
    struct string_list directories = text_words(variables_get(variables, "PATH"), ":");
    LIST_EACH(const char, directory, &directories) {
        const char *path = path_join(directory, program);
        const struct file *file = tree_find(inventory->tree, path);
        if (file_is(file, FILE_REGULAR) && (file->status.mode & 0111))
            return path;
    }
    return NULL;
}

/* Every start-up file of any shell, to learn only where the variable's entries may come from. */
static const char *origin_in_home(struct inventory *inventory, const struct string_list *home,
                                  const char *name, const char *entry)
{
    const char *key = text_format("%s=%s", name, text_or(list_first(home), ""));
    struct variables *replayed = map_get(&inventory->login_by_user, key);
    if (replayed)
        return variables_origin(replayed, name, entry);
    map_put(&inventory->login_by_user, key, replayed = NEW(struct variables));
    replayed->values = pairs_copy(&inventory->variables.values);
    variables_unset(replayed, name);
    variables_set(replayed, "HOME", list_first(home), NULL);
    struct shell_options options = {.tree = inventory->tree, .knowledge = inventory->knowledge};
    struct string_list paths = places_in(inventory, LIST_SHELL_STARTUP_FILES, home);
    LIST_EACH(const char, path, &paths) {
        struct shell *shell = shell_new(&options, replayed);
        shell_read_file(shell, path, true);
        shell_finish(shell, replayed);
    }
    return variables_origin(replayed, name, entry);
}

const char *inventory_origin(struct inventory *inventory, const struct variables *variables,
                             const char *name, const char *entry)
{
    const char *recorded = variables_origin(variables, name, entry);
    if (recorded && *recorded == '/')
        return recorded;
    WATCH_FAILURES(inventory->tree, NULL);
    /* Without HOME, as under --root, the shell may be anyone's. */
    const char *own_home = variables_get(variables, "HOME");
    if (!own_home)
        inventory_add_all_homes(inventory);
    size_t count = own_home ? 1 : MAX_OF(inventory->homes.count, (size_t)1);
    for (size_t i = 0; i < count; i++) {
        struct string_list home = {0};
        if (own_home || inventory->homes.count)
            list_add(&home, own_home ? own_home : inventory->homes.items[i]);
        const char *origin = origin_in_home(inventory, &home, name, entry);
        if (origin)
            return origin;
    }
    return recorded;
}
