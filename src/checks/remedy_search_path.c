/* Remedies for a load that got the wrong copy, or none. */
#include "checks/remedies.h"

#include "base/memory.h"
#include "base/path.h"
#include "base/pattern.h"
#include "base/text.h"
#include "knowledge/package_names.h"
#include "loader/search.h"

#include <string.h>

bool load_is_by_variable(const struct load *load)
{
    return load->via == VIA_LD_LIBRARY_PATH || load->via == VIA_LD_PRELOAD;
}

/* The caller's value without the entry. NULL if the entry comes, or comes back, from elsewhere. */
static const char *value_without(const struct process *process, const char *variable,
                                 const struct load *load)
{
    const char *origin = variables_origin(&process->consumer->variables, variable, load->entry);
    const char *value = variables_get(&process->system->inventory->variables, variable);
    struct string_list entries = text_split(value, load->via == VIA_LD_PRELOAD ? ": " : ":;"),
                       kept = {0};
    LIST_EACH(const char, entry, &entries)
        if (!text_equal(entry, load->entry))
            list_add(&kept, entry);
    bool is_set_on_activation = origin && *origin == '/';
    return is_set_on_activation || kept.count == entries.count ? NULL : text_join(&kept, ":");
}

struct remedy *remedy_drop_entry(const struct process *process, const struct load *load)
{
    if (!load_is_by_variable(load))
        return NULL;
    if (load->via == VIA_LD_PRELOAD && list_has_text(&process->platform->preloads, load->entry))
        return remedy_by_hand("take %s out of %s", text_shell_word(load->entry),
                              text_shell_word(process->platform->preload_path));
    const char *variable = via_name(load->via);
    struct remedy *remedy =
        remedy_of((struct action){.kind = ACTION_DROP_ENTRY,
                                  .variable = variable,
                                  .entry = load->entry,
                                  .value = value_without(process, variable, load)});
    const char *origin = inventory_origin(process->system->inventory, &process->consumer->variables,
                                          variable, load->entry);
    if (origin && *origin == '/')
        return remedy_explained(remedy, "%s, which gets it at %s", remedy->summary,
                                text_shell_word(origin));
    return remedy_explained(remedy, "%s", remedy->summary);
}

struct remedy *remedy_delete_loader_line(const char *origin)
{
    return remedy_by_hand("delete the line at %s, then run `sudo ldconfig`",
                          text_shell_word(origin));
}

struct remedy *remedy_add_to_path(const char *directory)
{
    return remedy_of(action_prepend("LD_LIBRARY_PATH", directory));
}

static struct load without_variables(const struct check_context *check, const struct load *load)
{
    struct load lookup = {.name = path_name(load->name), .requester = load->requester};
    if (load->object && load->object->elf->soname)
        lookup.name = load->object->elf->soname;
    search_library(check->process, &lookup, SEARCH_WITHOUT_VARIABLES);
    return lookup;
}

static const struct library *front_of(const struct check_context *check,
                                      const struct object *object)
{
    return object && object->library ? knowledge_front(check->knowledge, object->library->library)
                                     : NULL;
}

/* Whether another required load depends on the culprit's LD_LIBRARY_PATH entry. Loads of or by the
 * culprit's family do not count, since they are replaced along with it. */
static bool entry_is_needed(const struct check_context *check, const struct load *culprit)
{
    const struct library *family = front_of(check, culprit->object);
    LIST_EACH(const struct load, load, &check->loads) {
        if (load->via != VIA_LD_LIBRARY_PATH || !text_equal(load->entry, culprit->entry))
            continue;
        bool is_of_family = family && (front_of(check, load->object) == family ||
                                       front_of(check, load->requester) == family);
        if (!is_of_family && load->request->need == NEED_REQUIRED &&
            !without_variables(check, load).file)
            return true;
    }
    return false;
}

/* The package whose file was overwritten, or NULL. Its manager considers it intact, so only a
 * reinstall helps. */
static const struct package *overwritten_package(struct inventory *inventory,
                                                 const struct load *load)
{
    struct file *entry = tree_find_entry(inventory->tree, load->opened_as);
    struct recorded_file_list of_entry = package_claims(inventory, entry),
                              of_file = package_claims(inventory, load->file);
    const struct recorded_file *record = list_first(of_file.count ? &of_file : &of_entry);
    bool fits =
        of_file.count && (record->size < 0 || record->size == (int64_t)load->file->status.size);
    return record && !fits ? record->package : NULL;
}

/* The package that has lost a member of the load's family, for which another copy fills in. */
static const struct package *package_with_lost_member(const struct check_context *check,
                                                      const struct load *load)
{
    const struct library *family = front_of(check, load->object);
    LIST_EACH(const struct object, object, &check->objects) {
        if (object != load->object && (!family || front_of(check, object) != family))
            continue;
        const struct recorded_file *lost =
            record_of_lost(check, text_or(object->elf->soname, path_name(object->load->name)));
        if (lost && !tree_find_entry(check->model->inventory->tree, lost->path))
            return lost->package;
    }
    return NULL;
}

struct remedy *remedy_wrong_copy(const struct check_context *check, const struct load *load,
                                 const char *range)
{
    struct inventory *inventory = check->model->inventory;
    /* No search path brings a lost file back, and a plain install does nothing for it. */
    const struct package *incomplete = package_with_lost_member(check, load);
    if (incomplete && load->via != VIA_LD_PRELOAD)
        return remedy_reinstall(inventory, incomplete);
    /* A part that lies beside the library that opened it came with that library. */
    while (load->requester->load && front_of(check, load->requester) &&
           front_of(check, load->requester) == front_of(check, load->object) &&
           load->requester->file->parent == load->file->parent)
        load = load->requester->load;
    struct remedy *drop = remedy_drop_entry(check->process, load);
    const struct file *intended = intended_copy(check, load);
    struct load otherwise = without_variables(check, load);
    bool has_other = otherwise.failure == FAILURE_NONE && !file_same(otherwise.file, load->file);
    if (load->via == VIA_LD_PRELOAD || (drop && has_other && !entry_is_needed(check, load)))
        return drop;
    if (intended && (drop || load->via == VIA_CACHE || load->via == VIA_DEFAULT))
        return remedy_add_to_path(intended->parent->path);
    const struct package *overwritten = overwritten_package(inventory, load);
    if (overwritten)
        return remedy_reinstall(inventory, overwritten);
    const struct package *owner = package_owning(inventory, load->file);
    /* A wheel that a framework prefers to the copy that came with it. */
    if (intended && load->via == VIA_PRELOAD && owner && owner->manager == MANAGER_PIP)
        return remedy_of(
            (struct action){.kind = ACTION_UNINSTALL,
                            .installer = installer_for(check->consumer->environment, MANAGER_PIP),
                            .packages = list_of_text(owner->name)});
    bool is_own = path_within(load->file->path, consumer_installation(check->consumer));
    struct string_list soname = {0};
    list_add(&soname, otherwise.name);
    if (!knowledge_library_of_file(check->knowledge, otherwise.name) && owner)
        return remedy_reinstall(inventory, owner);
    bool prefers_wheel =
        !is_own && check->consumer->environment && process_searches_wheels(check->process);
    return remedy_install(check, &soname, range, prefers_wheel ? NULL : owner);
}
