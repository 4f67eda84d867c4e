/* What else is on disk that a consumer could have got. */
#include "checks/checks.h"

#include "base/path.h"
#include "base/text.h"
#include "loader/search.h"

static bool is_usable(const struct process *process, struct file *entry, const char *name)
{
    struct file *file = file_follow(entry);
    if (!file || !elf_is_sound(elf_of(file)) ||
        !elf_same_machine(elf_of(file), &process->platform->machine) ||
        name_misleads(process->system->inventory->knowledge, name, elf_of(file)))
        return false;
    const struct library_file *library = library_file_of(process->system->inventory, entry);
    return !library || (!library->is_stub && !driver_is_compat(library));
}

/* The consumer's own first, then those of the system. */
static struct library_directory_list directories_to_ask(const struct check_context *check)
{
    struct inventory *inventory = check->model->inventory;
    struct library_directory_list directories = {0};
    inventory_survey(inventory, false);
    list_add_all(&directories, &check->consumer->directories);
    LIST_EACH(const struct library_directory, directory, &inventory->directories)
        if (!directory->environment)
            list_add_once(&directories, directory);
    return directories;
}

struct file *entry_with_soname(const struct process *process, struct file *directory,
                               const char *name)
{
    struct file *entry = file_find_entry(directory, name);
    if (is_usable(process, entry, name))
        return entry;
    entry = best_entry_for_soname(process->system->inventory, directory, name);
    return is_usable(process, entry, name) ? entry : NULL;
}

struct file *copy_on_disk(const struct check_context *check, const char *name)
{
    struct library_directory_list directories = directories_to_ask(check);
    LIST_EACH(const struct library_directory, directory, &directories) {
        struct file *entry = entry_with_soname(check->process, directory->directory, name);
        if (entry)
            return entry;
    }
    struct inventory *inventory = check->model->inventory;
    const char *path = check->consumer->may_preload
                           ? environment_library(inventory, check->consumer->environment, name)
                           : NULL;
    return path && tree_find(inventory->tree, path) ? tree_find_entry(inventory->tree, path) : NULL;
}

const struct library_file *other_major(const struct check_context *check, const char *name)
{
    const struct library *wanted = knowledge_library_of_file(check->knowledge, name);
    struct library_directory_list directories =
        wanted ? directories_to_ask(check) : (struct library_directory_list){0};
    LIST_EACH(const struct library_directory, directory, &directories)
        LIST_EACH(struct file, entry, &directory->entries) {
            if (knowledge_library_of_file(check->knowledge, entry->name) !=
                knowledge_front(check->knowledge, wanted))
                continue;
            const struct library_file *file = library_file_of(check->model->inventory, entry);
            if (library_file_is_usable(file, NULL) &&
                !version_agrees(soname_version(file->elf->soname), soname_version(name)))
                return file;
        }
    return NULL;
}

const struct recorded_file *record_of_lost(const struct check_context *check, const char *name)
{
    struct inventory *inventory = check->model->inventory;
    LIST_EACH(const struct library_directory, directory, &check->consumer->directories) {
        const struct recorded_file *record =
            package_record_in(inventory, directory->directory, name);
        if (record)
            return record;
    }
    const struct environment *environment = check->consumer->environment;
    for (size_t i = 0; environment && i < environment->sites.count; i++)
        LIST_EACH(struct package, package, &environment->sites.items[i]->distributions)
            LIST_EACH(const struct recorded_file, record, package_files(inventory, package))
                if (text_equal(path_name(record->path), name) &&
                    !tree_find(inventory->tree, record->path))
                    return record;
    return NULL;
}

static bool is_installed_for(const struct consumer *consumer, const struct file *directory)
{
    LIST_EACH(const struct library_directory, own, &consumer->directories)
        if (own->directory == directory)
            return true;
    return consumer->base && path_within(directory->path, consumer->base);
}

struct file *intended_copy(const struct check_context *check, const struct load *load)
{
    const struct consumer *consumer = check->consumer;
    struct tree *tree = check->model->inventory->tree;
    const char *name =
        text_or(load->object ? load->object->elf->soname : NULL, path_name(load->name));
    struct load lookup = {.name = name, .requester = load->requester};
    search_library(check->process, &lookup, SEARCH_WITHOUT_VARIABLES);
    struct file *entry = lookup.opened_as ? tree_find_entry(tree, lookup.opened_as) : NULL;
    if (entry && (lookup.path_owner || is_installed_for(consumer, entry->parent)) &&
        is_usable(check->process, entry, name))
        return file_same(lookup.file, load->file) ? NULL : entry;
    if (is_installed_for(consumer, tree_find_entry(tree, load->opened_as)->parent))
        return NULL;
    LIST_EACH(const struct library_directory, directory, &consumer->directories) {
        entry = file_find_entry(directory->directory, name);
        if (is_usable(check->process, entry, name))
            return file_same(file_follow(entry), load->file) ? NULL : entry;
    }
    return NULL;
}
