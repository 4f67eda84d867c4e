/* From a path that the user names, or from none, to consumers. */
#include "inventory/programs.h"

#include "base/memory.h"
#include "base/path.h"
#include "base/progress.h"
#include "base/text.h"
#include "inventory/launcher.h"

#include <errno.h>
#include <string.h>

enum { DEEPEST_SEARCH = 6, TARGET_PATIENCE_MS = 30000 };

static void add_toolkit_consumer(struct inventory *inventory,
                                 const struct installed_toolkit *toolkit)
{
    struct consumer *consumer = inventory_add_directory_consumer(
        inventory, "toolkit", toolkit->home->path, &toolkit->directories);
    if (consumer)
        consumer->version = version_text(toolkit->version);
}

static void add_lone_directory(struct inventory *inventory,
                               const struct library_directory *directory)
{
    struct library_directory_list one = {0};
    list_add(&one, directory);
    inventory_add_directory_consumer(inventory, "libraries", directory->directory->path, &one);
}

/* A directory of links into a toolkit or an environment is no set of its own. */
static bool is_judged_elsewhere(const struct map *judged, const struct library_directory *directory)
{
    if (map_get(judged, directory->directory->path))
        return true;
    LIST_EACH(struct file, entry, &directory->entries) {
        const struct file *file = file_follow(entry);
        if (file && !map_get(judged, file->parent->path))
            return false;
    }
    return true;
}

void inventory_add_everything(struct inventory *inventory)
{
    inventory_add_all_homes(inventory);
    inventory_discover_environments(inventory);
    inventory_add_environment_consumers(inventory, &inventory->environments);
    struct string_list applications = inventory_places(inventory, LIST_APPLICATIONS);
    LIST_EACH(const char, path, &applications)
        if (tree_find_directory(inventory->tree, path))
            inventory_add_application(inventory, tree_find(inventory->tree, path));
    inventory_survey(inventory, true);
    LIST_EACH(const struct installed_toolkit, toolkit, &inventory->toolkits)
        add_toolkit_consumer(inventory, toolkit);
    struct library_directory_list shared = {0};
    struct map judged = {0};
    LIST_EACH(const struct consumer, consumer, &inventory->consumers)
        LIST_EACH(const struct library_directory, directory, &consumer->directories)
            map_put(&judged, directory->directory->path, directory);
    LIST_EACH(const struct library_directory, directory, &inventory->directories) {
        if (directory->environment || !directory->entries.count)
            continue;
        list_add(&shared, directory);
        if (!is_judged_elsewhere(&judged, directory))
            add_lone_directory(inventory, directory);
    }
    struct consumer *system =
        inventory_add_directory_consumer(inventory, "any program", "/", &shared);
    if (system)
        system->kind = CONSUMER_SYSTEM;
    inventory_search_programs(inventory);
    inventory_discover_launchers(inventory);
}

static void add_environment(struct inventory *inventory, struct file *prefix)
{
    if (inventory_defers(inventory, prefix))
        return;
    const struct environment_list *environments = inventory_add_environments(inventory, prefix);
    inventory_add_environment_consumers(inventory, environments);
    LIST_EACH(struct environment, environment, environments)
        inventory_search_environment(inventory, environment);
}

static const char *add_file_target(struct inventory *inventory, struct file *entry)
{
    struct file *file = file_follow(entry), *prefix = entry->parent->parent;
    if (text_starts(entry->name, "python") && text_equal(entry->parent->name, "bin") &&
        directory_is_environment(prefix)) {
        add_environment(inventory, prefix);
        return NULL;
    }
    const struct elf *elf = elf_of(file);
    if (elf->read_error)
        return strerror(elf->read_error);
    if (!elf->has_header && !name_is_shared_object(entry->name) && !elf_has_magic(file))
        return "not an ELF file or a directory";
    struct library_directory_list beside = {0};
    for (size_t i = 0; i < 2; i++) {
        const char *path = path_join(file->parent->path, i ? "../lib" : ".");
        const struct library_directory *directory =
            text_starts(file->path, "/usr/bin/") ? NULL
                                                 : inventory_add_directory(inventory, path, false);
        if (directory)
            list_add_once(&beside, directory);
    }
    inventory_add_elf_consumer(inventory, entry, &beside);
    return NULL;
}

/* As "pip install --target" leaves it: records, and the packages beside them. */
static bool is_lone_site(struct file *directory)
{
    bool has_records = false, has_packages = false;
    LIST_EACH(const struct directory_entry, entry, file_list(directory, NULL)) {
        has_records = has_records || text_ends(entry->name, ".dist-info");
        has_packages = has_packages || (entry->kind != FILE_REGULAR && !strchr(entry->name, '.'));
    }
    return has_records && has_packages;
}

/* Returns whether the directory is one whole thing, whose inside needs no search. */
static bool add_installation(struct inventory *inventory, struct file *directory)
{
    if (directory_is_environment(directory)) {
        add_environment(inventory, directory);
        return true;
    }
    if (is_lone_site(directory)) {
        struct environment_list one = {0};
        list_add(&one, inventory_add_lone_site(inventory, directory));
        inventory_add_environment_consumers(inventory, &one);
        return true;
    }
    return inventory_add_application(inventory, directory);
}

struct search {
    struct file_set loose; /* outside any installation */
    struct library_directory_list directories;
};

static void collect_loose(struct inventory *inventory, struct file *directory,
                          struct search *search)
{
    const struct library_directory *own = inventory_add_directory(inventory, directory->path, true);
    if (own) {
        list_add(&search->directories, own);
        list_add(&search->loose.directories, directory);
    }
    LIST_EACH(const struct directory_entry, entry, file_list(directory, NULL))
        file_set_consider(&search->loose, file_find_entry(directory, entry->name));
}

static bool is_worth_entering(const struct file *directory)
{
    const char *name = directory->name;
    if (text_matches(name, "python[23]*") && text_starts(directory->parent->name, "lib"))
        return false; /* judged with its prefix */
    /* Package caches hold unpacked packages, which are not installations. */
    if (text_equal(name, "pkgs") || text_equal(name, "node_modules"))
        return false;
    return *name != '.' || text_ends(name, "env") || text_ends(name, "envs") ||
           text_equal(name, ".pixi") || text_equal(name, ".conda");
}

/* A prefix that merely has a Python, such as /usr/local, may hold anything else too. All of /usr is
 * the business of a scan with no target. */
static bool may_hold_more(const struct inventory *inventory, const struct file *directory)
{
    const struct environment_list *environments =
        map_get(&inventory->prefix_by_path, directory->path);
    const struct environment *first = environments ? list_first(environments) : NULL;
    return first && first->kind == ENVIRONMENT_PLAIN && !text_equal(directory->path, "/usr");
}

static void search_directory(struct inventory *inventory, struct file *directory, unsigned depth,
                             struct search *search)
{
    progress_show("searching", directory->path);
    if (add_installation(inventory, directory) && !may_hold_more(inventory, directory)) {
        struct file *nested = file_find_entry(directory, "envs");
        if (file_is(nested, FILE_DIRECTORY) && !inventory->takes_prefixes_alone)
            search_directory(inventory, nested, 1, search);
        return;
    }
    inventory_add_toolkit(inventory, directory->path, true);
    collect_loose(inventory, directory, search);
    LIST_EACH(const struct directory_entry, entry, file_list(directory, NULL)) {
        struct file *child = depth ? file_find_entry(directory, entry->name) : NULL;
        if (file_is(child, FILE_DIRECTORY) && is_worth_entering(child))
            search_directory(inventory, child, depth - 1, search);
        else if (file_is(child, FILE_LINK) && directory_is_environment(file_follow(child)))
            add_installation(inventory, file_follow(child));
    }
}

static bool in_toolkit(const struct inventory *inventory, const char *path)
{
    LIST_EACH(const struct installed_toolkit, toolkit, &inventory->toolkits)
        if (path_within(path, toolkit->home->path) && file_find(toolkit->home, "bin/nvcc"))
            return true;
    return false;
}

/* Returns whether one of them is a program. */
static bool add_elf_consumers(struct inventory *inventory, const struct search *search)
{
    struct file_set set = {.directories = search->loose.directories};
    LIST_EACH(struct file, file, &search->loose.files) {
        if (elf_of(file)->damage && elf_of(file)->has_header &&
            !knowledge_library_of_file(inventory->knowledge, file->name))
            inventory_note(inventory, file->path, "%s, so whether it uses CUDA is not known",
                           elf_of(file)->damage);
        /* A toolkit's own tools and samples expect launchers that set their paths. */
        if (!in_toolkit(inventory, file->path))
            list_add(&set.files, file);
    }
    struct consumer_list users = inventory_add_cuda_users(inventory, &set);
    LIST_EACH(const struct consumer, user, &users)
        if (user->kind != CONSUMER_LIBRARY)
            return true;
    return false;
}

/* Where there is a program, the libraries beside it are judged as it gets them. */
static void add_search_results(struct inventory *inventory, const struct file *target,
                               const struct search *search)
{
    struct map judged = {0};
    bool has_program = add_elf_consumers(inventory, search);
    LIST_EACH(const struct installed_toolkit, toolkit, &inventory->toolkits)
        if (path_within(toolkit->home->path, target->path) &&
            (!has_program || in_toolkit(inventory, toolkit->home->path))) {
            add_toolkit_consumer(inventory, toolkit);
            LIST_EACH(const struct library_directory, directory, &toolkit->directories)
                map_put(&judged, directory->directory->path, directory);
        }
    LIST_EACH(const struct library_directory, directory, &search->directories)
        if (!has_program && !directory->environment && !is_judged_elsewhere(&judged, directory) &&
            (directory->directory == target || !in_toolkit(inventory, directory->directory->path)))
            add_lone_directory(inventory, directory);
}

static const char *add_directory_target(struct inventory *inventory, struct file *directory)
{
    int error;
    file_list(directory, &error);
    if (error)
        return strerror(error);
    if (directory == directory->parent) {
        inventory_add_everything(inventory);
        return NULL;
    }
    struct search search = {0};
    struct file *prefix = text_ends(directory->name, "-packages") ? prefix_around(directory) : NULL;
    search_directory(inventory, prefix ? prefix : directory, DEEPEST_SEARCH, &search);
    add_search_results(inventory, directory, &search);
    return NULL;
}

static void drop_repeats(struct inventory *inventory, size_t first_new)
{
    for (size_t i = inventory->consumers.count; i-- > first_new;) {
        const struct consumer *added = inventory->consumers.items[i];
        bool is_file = added->kind == CONSUMER_PROGRAM || added->kind == CONSUMER_LIBRARY;
        for (size_t j = 0; j < first_new && (is_file || !added->environment); j++) {
            struct consumer *old = inventory->consumers.items[j];
            if (!text_equal(old->location, added->location) || !text_equal(old->name, added->name))
                continue;
            /* What is named outranks what a search only came across. */
            if (old->is_found && !added->is_found)
                *old = *added;
            list_remove(&inventory->consumers, added);
        }
    }
}

static bool has_consumer_around(const struct inventory *inventory, const char *path)
{
    LIST_EACH(const struct consumer, consumer, &inventory->consumers)
        if (path_within(path, consumer->location))
            return true;
    return false;
}

/* What could not be read in a target may be the very thing that uses CUDA. */
static void add_unread_rest(struct inventory *inventory, const struct file *target, bool found_any)
{
    LIST_EACH(const struct read_failure, failure, &inventory->tree->failures) {
        bool is_inside = path_within(failure->path, target->path);
        bool matters = is_inside || !failure->is_private;
        if (found_any)
            matters =
                is_inside && !failure->is_private && !has_consumer_around(inventory, failure->path);
        if (matters) {
            consumer_new(inventory, CONSUMER_DIRECTORY, "libraries", target->path)->unknown =
                text_format("%s %s", failure->path, failure->cause);
            return;
        }
    }
}

const char *inventory_add_target(struct inventory *inventory, const char *path)
{
    int patience = watchdog_set_patience(TARGET_PATIENCE_MS);
    struct file *file = tree_find(inventory->tree, path);
    int missing = errno;
    watchdog_set_patience(patience);
    const char *error;
    if (inventory_add_launcher(inventory, path, &error))
        return error;
    if (!file)
        return missing == ETIMEDOUT ? "its file system does not answer" : strerror(missing);
    list_add(&inventory->targets, path_tidy(path_join(inventory->tree->directory, path)));
    inventory_add_homes_of(inventory, list_last(&inventory->targets), file);
    size_t before = inventory->consumers.count, deferred = inventory->deferred.count;
    error = file_is(file, FILE_DIRECTORY)
                ? add_directory_target(inventory, file)
                : add_file_target(inventory, tree_find_entry(inventory->tree, path));
    if (!error && file != file->parent)
        add_unread_rest(inventory, file,
                        inventory->consumers.count > before ||
                            inventory->deferred.count > deferred);
    for (size_t i = before; i < inventory->consumers.count; i++)
        inventory->consumers.items[i]->named = file != file->parent;
    drop_repeats(inventory, before);
    return error;
}
