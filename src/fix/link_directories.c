/* Where a library may be taken from, and where a link to it may go. */
#include "fix/proposers.h"

#include "base/path.h"
#include "base/text.h"
#include "loader/search.h"

enum { MOST_DESTINATIONS = 6, WIDEST = 4 };

struct library_directory_list source_directories(const struct fix_request *request)
{
    struct library_directory_list all = {0}, usable = {0};
    inventory_survey(request->inventory, false);
    list_add_all(&all, &request->check.consumer->directories);
    LIST_EACH(const struct library_directory, directory, &request->inventory->directories)
        if (!directory->environment)
            list_add_once(&all, directory);
    LIST_EACH(const struct library_directory, directory, &all)
        if (directory->entries.count && !directory_holds_stubs(directory->directory) &&
            !directory_is_compat(directory->directory))
            list_add(&usable, directory);
    return usable;
}

static bool is_on_library_path(const struct fix_request *request, const struct file *directory)
{
    struct string_list entries =
        text_words(variables_get(&request->check.consumer->variables, "LD_LIBRARY_PATH"), ":;");
    LIST_EACH(const char, entry, &entries)
        if (tree_find(request->inventory->tree, entry) == directory)
            return true;
    return false;
}

/* Ranks a destination by how many consumers would see the link; 0 is the fewest. A run path serves
 * one consumer and LD_LIBRARY_PATH many. A neighbour such as nvidia/cublas/lib is best: $ORIGIN
 * becomes the link's directory, and the library's own run path still resolves from there. */
static unsigned width_of(const struct fix_request *request, const struct file *directory,
                         const struct file *source)
{
    const struct environment *environment = request->check.consumer->environment;
    bool is_shared = is_on_library_path(request, directory);
    if (!environment || !path_within(directory->path, environment->prefix->path))
        return is_shared ? WIDEST : WIDEST - 1;
    if (is_shared)
        return 2;
    bool is_neighbour = directory->parent->parent == source->parent->parent;
    return is_neighbour ? 0 : 1;
}

static bool may_hold_link(const struct file *directory, const struct library_directory *source)
{
    const struct environment *owner = source->environment;
    if (!directory || directory_holds_stubs(directory) || directory_is_compat(directory))
        return false;
    /* Never link into an environment from outside: deleting it would leave the link dangling. */
    return !owner || path_within(directory->path, owner->prefix->path);
}

static struct file_list system_destinations(const struct fix_request *request,
                                            const struct library_directory *source)
{
    struct file_list directories = {0};
    LIST_EACH(const char, path, &request->check.process->platform->default_directories) {
        const struct file *directory = tree_find_directory(request->inventory->tree, path);
        if (!source->environment && !directories.count && may_hold_link(directory, source))
            list_add(&directories, directory);
    }
    return directories;
}

struct file_list destinations(const struct fix_request *request, struct object *requester,
                              const struct library_directory *source, enum link_reach reach)
{
    if (reach == REACH_SYSTEM)
        return system_destinations(request, source);
    struct tree *tree = request->inventory->tree;
    struct string_list paths = search_directories(request->check.process, requester);
    struct file_list directories = {0};
    /* An empty search path element means the working directory, which is no place for a link. */
    const struct file *working = tree_find(tree, ".");
    for (unsigned width = 0; width <= WIDEST; width++)
        LIST_EACH(const char, path, &paths) {
            const struct file *directory = tree_find_directory(tree, path);
            bool is_accidental = directory == working && !is_on_library_path(request, directory) &&
                                 !text_equal(path, requester->origin);
            if (may_hold_link(directory, source) && !is_accidental &&
                directories.count < MOST_DESTINATIONS &&
                width_of(request, directory, source->directory) == width)
                list_add_once(&directories, directory);
        }
    return directories;
}
