/* From a path that the user names, or from none, to consumers. */
#include "inventory/consumer.h"

#include "base/memory.h"
#include "base/path.h"
#include "base/progress.h"
#include "base/text.h"
#include "elf/fatbin.h"

#include <errno.h>
#include <string.h>

enum { DEEPEST_SEARCH = 6 };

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
}

/* The conda environment, or the prefix of PREFIX/lib/pythonX.Y/site-packages, around a file. */
static struct file *prefix_around(struct file *file)
{
    for (; file != file->parent; file = file->parent) {
        if (text_ends(file->name, "-packages") && text_starts(file->parent->name, "python"))
            return file->parent->parent->parent;
        if (file_find_directory(file->parent, "conda-meta"))
            return file->parent;
    }
    return NULL;
}

static bool is_add_on_of(const struct framework *framework, struct file *file)
{
    if (text_matches_any(file->name, &framework->lends) ||
        strstr(file->path, text_format("/%s/", framework->record.name)))
        return false;
    LIST_EACH(const char, name, &elf_of(file)->needed)
        if (text_matches_any(name, &framework->lends))
            return true;
    return false;
}

/* An add-on's module loads only after its framework, which is then audited as well. */
static struct consumer *host_for(struct inventory *inventory, struct environment *environment,
                                 struct file *file)
{
    LIST_EACH(const struct framework, framework, &inventory->knowledge->frameworks) {
        if (!is_add_on_of(framework, file))
            continue;
        inventory_add_environment_consumers(
            inventory, inventory_add_environments(inventory, environment->prefix));
        LIST_EACH(struct consumer, consumer, &environment->consumers)
            if (consumer->framework == framework)
                return consumer;
    }
    return NULL;
}

/* Old linkers do not mark a position-independent program as one. */
static bool is_program(const struct elf *elf)
{
    return elf->is_program || (elf->interpreter && !elf->soname);
}

static struct consumer *add_elf_consumer(struct inventory *inventory, struct file *entry,
                                         const struct library_directory_list *directories)
{
    struct file *file = file_follow(entry), *prefix = prefix_around(entry);
    const struct elf *elf = elf_of(file);

    struct consumer *consumer = consumer_new(
        inventory, is_program(elf) ? CONSUMER_PROGRAM : CONSUMER_LIBRARY, entry->name, entry->path);
    struct environment *environment =
        prefix && !is_program(elf) ? list_first(inventory_add_environments(inventory, prefix))
                                   : NULL;
    consumer->directories = *directories;
    if (environment) {
        consumer_enter(inventory, consumer, environment);
        consumer->host = host_for(inventory, environment, file);
    }
    if (is_program(elf))
        consumer->program = file->path;
    else
        list_add(&consumer->entry_files, entry->path);
    struct string_list own = {0};
    list_add(&own, entry->path);
    consumer->cuda = cuda_of_files(inventory, &own);
    return consumer;
}

static const char *add_file_target(struct inventory *inventory, struct file *entry)
{
    struct file *file = file_follow(entry), *prefix = entry->parent->parent;
    if (text_starts(entry->name, "python") && text_equal(entry->parent->name, "bin") &&
        directory_is_environment(prefix)) {
        inventory_add_environment_consumers(inventory,
                                            inventory_add_environments(inventory, prefix));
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
    add_elf_consumer(inventory, entry, &beside);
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
        inventory_add_environment_consumers(inventory,
                                            inventory_add_environments(inventory, directory));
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
    struct file_list files; /* ELF files outside any installation */
    struct library_directory_list directories;
};

static void collect_loose(struct inventory *inventory, struct file *directory,
                          struct search *search)
{
    const struct library_directory *own = inventory_add_directory(inventory, directory->path, true);
    if (own)
        list_add(&search->directories, own);
    LIST_EACH(const struct directory_entry, entry, file_list(directory, NULL)) {
        struct file *file = file_find_entry(directory, entry->name);
        if (file_is(file, FILE_REGULAR) && (name_is_shared_object(file->name) ||
                                            ((file->status.mode & 0111) && elf_has_magic(file))))
            list_add(&search->files, file);
    }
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
        if (file_is(nested, FILE_DIRECTORY))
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
    struct string_list none = {0}, entries = cuda_entry_files(inventory, &search->files, &none);
    const struct string_list *companions =
        knowledge_list(inventory->knowledge, LIST_COMPANION_LIBRARIES);
    struct consumer_list programs = {0}, plugins = {0};
    /* A program with the runtime linked in NEEDs nothing of CUDA. */
    LIST_EACH(struct file, file, &search->files)
        if (is_program(elf_of(file)) && fatbin_present(elf_of(file)))
            list_add_text_once(&entries, file->path);
    LIST_EACH(struct file, file, &search->files)
        if (elf_of(file)->damage && elf_of(file)->has_header &&
            !knowledge_library_of_file(inventory->knowledge, file->name))
            inventory_note(inventory, file->path, "%s, so whether it uses CUDA is not known",
                           elf_of(file)->damage);
    LIST_EACH(const char, path, &entries) {
        /* A toolkit's own tools and samples expect launchers that set their paths. */
        if (in_toolkit(inventory, path) || text_matches_any(path_name(path), companions))
            continue;
        struct consumer *consumer =
            add_elf_consumer(inventory, tree_find(inventory->tree, path), &search->directories);
        list_add(consumer->kind == CONSUMER_PROGRAM ? &programs : &plugins, consumer);
    }
    LIST_EACH(struct consumer, plugin, &plugins)
        plugin->programs_beside = programs;
    return programs.count;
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
        for (size_t j = 0; j < first_new && !added->environment; j++) {
            const struct consumer *old = inventory->consumers.items[j];
            if (text_equal(old->location, added->location) && text_equal(old->name, added->name))
                list_remove(&inventory->consumers, added);
        }
    }
}

const char *inventory_add_target(struct inventory *inventory, const char *path)
{
    struct file *file = tree_find(inventory->tree, path);
    if (!file)
        return strerror(errno);
    list_add(&inventory->targets, path_tidy(path_join(inventory->tree->directory, path)));
    size_t before = inventory->consumers.count;
    const char *error = file_is(file, FILE_DIRECTORY)
                            ? add_directory_target(inventory, file)
                            : add_file_target(inventory, tree_find_entry(inventory->tree, path));
    drop_repeats(inventory, before);
    for (size_t i = before; i < inventory->consumers.count; i++)
        inventory->consumers.items[i]->named = file != file->parent;
    return error;
}
