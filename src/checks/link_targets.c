#include "checks/link_targets.h"

#include "base/path.h"
#include "base/pattern.h"
#include "base/text.h"
#include "checks/checks.h"

static struct file *successor_of_bare(struct inventory *inventory, const struct file *link)
{
    struct version meant = soname_version(path_name(link->target));
    const char *prefix = text_format("%s.", link->name);
    LIST_EACH(const struct directory_entry, listed, file_list(link->parent, NULL)) {
        if (!meant.count || !text_starts(listed->name, prefix))
            continue;
        struct file *entry = file_find_entry(link->parent, listed->name);
        const struct library_file *library = library_file_of(inventory, entry);
        if (library && library_file_is_usable(library, NULL) &&
            text_equal(library->elf->soname, listed->name) &&
            version_agrees(meant, soname_version(listed->name)))
            return entry;
    }
    return NULL;
}

struct file *link_target_for(struct inventory *inventory, struct file *directory, const char *name)
{
    struct file *best = best_entry_for_soname(inventory, directory, name);
    struct file *present = file_find_entry(directory, name);
    if (!best && text_ends(name, ".so") && entry_dangles(present))
        return successor_of_bare(inventory, present);
    return best;
}

struct remedy *remedy_link_name(struct inventory *inventory, struct file *directory,
                                const char *name)
{
    const struct file *target = link_target_for(inventory, directory, name);
    return target ? remedy_of(action_link(path_join(directory->path, name), target->name)) : NULL;
}

bool link_is_leftover(struct inventory *inventory, struct file *link)
{
    return entry_dangles(link) && knowledge_library_of_file(inventory->knowledge, link->name) &&
           !package_owning(inventory, link);
}

bool link_is_an_alternative(const struct knowledge *knowledge, const struct file *entry)
{
    if (!file_is(entry, FILE_LINK))
        return false;
    const struct file *directory = file_find(entry->parent, path_parent(entry->target));
    LIST_EACH(const char, path, knowledge_list(knowledge, LIST_ALTERNATIVES_DIRECTORIES))
        if (path_within(entry->target, path) || (directory && text_equal(directory->path, path)))
            return true;
    return false;
}

struct action action_choose_alternative(const struct file *link)
{
    return action_run("sudo", "update-alternatives", "--config", path_name(link->target));
}

static struct version version_in_name(const char *path)
{
    return version_parse(pattern_find("([0-9][0-9.]*)/*$", path));
}

static bool supplies(const struct installed_toolkit *toolkit, const struct process *process,
                     const struct load *load)
{
    if (!version_agrees(version_cut(process_cuda(process), 1), toolkit->version))
        return false;
    LIST_EACH(const struct library_directory, directory, &toolkit->directories)
        if (entry_with_soname(process, directory->directory, load->name))
            return true;
    return false;
}

struct installed_toolkit_list toolkits_for_link(struct inventory *inventory,
                                                const struct file *link,
                                                const struct process *process,
                                                const struct load *load)
{
    struct installed_toolkit_list fitting = {0};
    struct version former_major = version_cut(version_in_name(link->target), 1);
    inventory_survey(inventory, false);
    LIST_EACH(const struct installed_toolkit, toolkit, &inventory->toolkits) {
        if (!version_agrees(version_in_name(link->name), toolkit->version))
            continue;
        if (process && load ? supplies(toolkit, process, load)
                            : version_agrees(former_major, toolkit->version))
            list_add(&fitting, toolkit);
    }
    return fitting;
}

struct action action_link_toolkit(const struct file *link, const struct installed_toolkit *toolkit)
{
    struct action action = action_link(link->path, toolkit->home->path);
    action.as_root = link->parent->status.uid == 0;
    return action;
}
