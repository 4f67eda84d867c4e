/* Remedies that install or reinstall packages. */
#include "checks/remedies.h"

#include "base/memory.h"
#include "base/path.h"
#include "base/text.h"
#include "inventory/pins.h"
#include "inventory/soname.h"
#include "knowledge/package_names.h"
#include "loader/search.h"

#include <string.h>

struct remedy *remedy_install_command(const char *command, const struct pair_list *values,
                                      const struct installer *installer)
{
    struct string_list commands = {0};
    if (install_is_prose(command))
        return remedy_from_knowledge(command, &commands, values, NULL);
    commands = list_of_text(command);
    return remedy_from_knowledge(NULL, &commands, values, installer);
}

static const struct environment *environment_of(const struct inventory *inventory,
                                                const struct package *package)
{
    LIST_EACH(const struct environment, environment, &inventory->environments)
        if (path_within(package->record, environment->prefix->path))
            return environment;
    /* A user's site-packages lies outside the prefix. */
    LIST_EACH(const struct environment, environment, &inventory->environments)
        LIST_EACH(const struct site, site, &environment->sites)
            if (site->directory == package->base && environment->kind != ENVIRONMENT_VENV)
                return environment;
    return NULL;
}

struct action action_reinstall(struct inventory *inventory, const struct package *package)
{
    struct action action = {
        .kind = ACTION_INSTALL,
        .reinstalls = true,
        .restores = true,
        .installer = installer_for(environment_of(inventory, package), package->manager)};
    bool takes_version = package->manager == MANAGER_PIP || package->manager == MANAGER_CONDA;
    if (package->manager == MANAGER_PIP)
        list_add(&action.options, "--no-deps");
    if (package->manager == MANAGER_CONDA)
        action.installer.place = package->base->path;
    list_add(&action.packages, takes_version && package->version
                                   ? text_format("%s==%s", package->name, package->version)
                                   : package->name);
    return action;
}

struct remedy *remedy_reinstall(struct inventory *inventory, const struct package *package)
{
    return remedy_of(action_reinstall(inventory, package));
}

const struct recorded_file *record_behind_link(struct inventory *inventory, struct file *link)
{
    struct file_list visited = {0};
    if (!entry_dangles(link))
        return NULL;
    tree_trace(inventory->tree, link->path, &visited);
    for (size_t i = visited.count; i--;) {
        const struct file *last = visited.items[i];
        if (!file_is(last, FILE_LINK) || file_find_entry(last->parent, last->target))
            continue;
        struct file *directory = file_find_directory(last->parent, path_parent(last->target));
        if (directory)
            return package_record_in(inventory, directory, path_name(last->target));
    }
    return NULL;
}

struct remedy *remedy_restore(struct inventory *inventory, struct file *entry)
{
    /* conda and Debian often put a link in one package and its file in another. */
    const struct recorded_file *lost = record_behind_link(inventory, entry);
    const struct package *package = lost ? lost->package : package_owning(inventory, entry);
    if (package)
        return remedy_reinstall(inventory, package);
    return remedy_by_hand("restore it from where it came, or remove it: no package owns it");
}

bool process_searches_wheels(const struct process *process)
{
    LIST_EACH(const struct object, object, &process->objects)
        if (strstr(text_or(object->elf->runpath, text_or(object->elf->rpath, "")), "/nvidia/") ||
            (object->file && strstr(object->file->path, "-packages/nvidia/")))
            return true;
    return false;
}

static bool has_nvidia_wheels(const struct consumer *consumer)
{
    LIST_EACH(const struct library_directory, directory, &consumer->directories)
        if (strstr(directory->directory->path, "-packages/nvidia/"))
            return true;
    return false;
}

/* A wheel suits a consumer that looks for one, or whose other libraries are wheels. */
static bool manager_for(const struct check_context *check, struct version cuda,
                        enum manager *manager)
{
    struct inventory *inventory = check->model->inventory;
    const struct environment *environment = check->consumer->environment;
    const struct package *package = check->consumer->package;
    bool is_conda = environment && environment->kind == ENVIRONMENT_CONDA;
    bool by_conda =
        is_conda && (!package || text_equal(distribution_installer(inventory, package), "conda"));
    bool has_wheels = environment && knowledge_manager_offers(check->knowledge, MANAGER_PIP, cuda);
    *manager = MANAGER_PIP;
    /* A lock file, whose interpreter is a placeholder, can only be given packages. */
    const struct file *program = check->process->program->file;
    bool is_of_lock = program && program->status.is_placeholder;
    if (has_wheels && !by_conda &&
        (is_of_lock || process_searches_wheels(check->process) ||
         has_nvidia_wheels(check->consumer)))
        return true;
    *manager = MANAGER_CONDA;
    if (is_conda || system_manager(inventory, manager))
        return true;
    *manager = MANAGER_PIP;
    return has_wheels;
}

static const char *requirement(const struct check_context *check, const char *soname,
                               struct version cuda, const char *range, enum manager manager,
                               const struct package *owner)
{
    const struct knowledge *knowledge = check->knowledge;
    const struct library *library = knowledge_library_of_file(knowledge, soname);
    if (!library)
        return NULL;
    struct version own = knowledge_cuda_of_soname(knowledge, soname);
    if (!cuda.count || !version_agrees(own, cuda))
        cuda = own;
    unsigned major = soname_version(soname).part[0];
    struct package_name package =
        knowledge_package(knowledge, (struct package_query){library, manager, cuda, major});
    const char *name = package.name;
    if (package.versions)
        return text_format("%s%s", name, package.versions);
    if (!name)
        return NULL;
    bool is_numbered = major || (soname_version(soname).count && !library->soname);
    /* The installed one does not do, and an installer keeps whatever meets the requirement. */
    bool must_be_newer = owner && owner->version && text_equal(owner->name, name);
    if (!range && must_be_newer && is_numbered && !library->free_major)
        range = text_format(">%s,<%u", owner->version, major + 1);
    else if (!range && must_be_newer)
        range = text_format(">%s", owner->version);
    else if (!range && is_numbered && !library->free_major)
        range = text_format(">=%u,<%u", major, major + 1);
    if (manager == MANAGER_PIP && check->consumer->environment)
        range =
            range_within_pins(check->model->inventory, check->consumer->environment, name, range);
    return text_format("%s%s", name, text_or(range, ""));
}

bool wheel_may_hold(const struct knowledge *knowledge, const char *wheel, const char *soname)
{
    const struct library *library = knowledge_library_of_file(knowledge, soname);
    if (library && text_matches_any(wheel, &knowledge_front(knowledge, library)->owners))
        return true;
    const char *stem = soname_stem(soname);
    struct string_list words = text_words(wheel, "-");
    return list_has_text(&words, distribution_name(stem)) ||
           list_has_text(&words, distribution_name(text_or(text_after(stem, "lib"), stem)));
}

/* A requirement of the environment that is not installed, and whose name fits the library. */
static const struct requirement *absent_wheel(const struct check_context *check, const char *soname)
{
    struct inventory *inventory = check->model->inventory;
    struct environment *environment = check->consumer->environment;
    if (!environment)
        return NULL;
    unsigned cuda = knowledge_cuda_of_soname(check->knowledge, soname).part[0];
    cuda = cuda ? cuda : check->consumer->cuda.part[0];
    LIST_EACH(const struct requirement, requirement,
              &environment_requirements(inventory, environment)->all) {
        unsigned own = knowledge_cuda_major_in_name(check->knowledge, requirement->name);
        if (!requirement->installed && (!own || !cuda || own == cuda) &&
            wheel_may_hold(check->knowledge, requirement->name, soname) &&
            requirement_is_binding(inventory, requirement))
            return requirement;
    }
    return NULL;
}

struct remedy *remedy_meet(struct environment *environment, const struct requirement *requirement)
{
    struct string_list pieces = text_words(requirement->text, " ()");
    return remedy_of((struct action){.kind = ACTION_INSTALL,
                                     .installer = installer_for(environment, MANAGER_PIP),
                                     .packages = list_of_text(text_join(&pieces, ""))});
}

/* An installer does nothing for a requirement that is met, and without a RECORD nothing shows that
 * the file was lost. */
static const struct package *installed_without_record(const struct check_context *check,
                                                      enum manager manager, const char *requirement)
{
    const struct environment *environment = check->consumer->environment;
    const struct relation *wanted = wanted_of(manager, requirement);
    if (!wanted || !environment || manager != MANAGER_PIP)
        return NULL;
    struct package *package = environment_package(environment, wanted->name);
    if (!package || !relation_admits(wanted, package->version))
        return NULL;
    package_files(check->model->inventory, package);
    return package->top_names.count ? NULL : package;
}

static struct remedy *then(struct remedy *first, struct remedy *second)
{
    return first ? remedy_joined(first, second) : second;
}

/* In a virtual environment, wheels are less work than a new repository for the whole system. */
static bool wheels_are_easier(const struct check_context *check, const struct string_list *sonames,
                              struct version cuda, const char *range, enum manager system)
{
    const struct environment *environment = check->consumer->environment;
    if (!environment || environment->kind != ENVIRONMENT_VENV)
        return false;
    LIST_EACH(const char, soname, sonames)
        if (!requirement(check, soname, cuda, range, MANAGER_PIP, NULL))
            return false;
    return !system_offers_now(check, sonames, cuda, range, system);
}

struct remedy *remedy_install(const struct check_context *check, const struct string_list *sonames,
                              const char *range, const struct package *owner)
{
    struct version cuda =
        check->consumer->cuda.count ? check->consumer->cuda : process_cuda(check->process);
    enum manager manager = owner ? owner->manager : MANAGER_PIP;
    struct string_list requirements = {0};
    bool known = owner || manager_for(check, cuda, &manager);
    if (known && manager != MANAGER_PIP && manager != MANAGER_CONDA) {
        if (owner || !wheels_are_easier(check, sonames, cuda, range, manager))
            return remedy_system_install(check, sonames, cuda, range, manager);
        manager = MANAGER_PIP;
    }
    LIST_EACH(const char, soname, sonames) {
        const char *text = requirement(check, soname, cuda, range, manager, owner);
        if (known && text)
            list_add_text_once(&requirements, text);
    }
    if (!requirements.count)
        return remedy_without_package(check, sonames, cuda, range);

    struct action action = {.kind = ACTION_INSTALL,
                            .installer = installer_for(check->consumer->environment, manager),
                            .packages = requirements};
    const struct package *present =
        installed_without_record(check, manager, list_first(&requirements));
    if (present && !owner && requirements.count == 1)
        return remedy_reinstall(check->model->inventory, present);
    if (manager == MANAGER_CONDA)
        action.options = text_words("-c conda-forge", " ");

    return remedy_of(action);
}

/* For that one, the knowledge also knows the major to ask for. */
static bool is_usual_wheel(const struct check_context *check, const char *wheel, const char *soname)
{
    struct string_list sonames = list_of_text(soname);
    const struct remedy *usual = remedy_install(check, &sonames, NULL, NULL);
    const struct action *action = list_first(&usual->actions);
    return action && action->packages.count &&
           text_equal(requirement_name(list_first(&action->packages)), wheel);
}

struct remedy *remedy_supply(const struct check_context *check, const struct string_list *sonames)
{
    struct inventory *inventory = check->model->inventory;
    struct remedy *remedy = NULL;
    struct string_list others = {0};
    LIST_EACH(const char, soname, sonames) {
        const struct recorded_file *lost = record_of_lost(check, soname);
        const struct requirement *absent = lost ? NULL : absent_wheel(check, soname);
        if (absent && !is_usual_wheel(check, absent->name, soname))
            remedy = then(remedy, remedy_meet(check->consumer->environment, absent));
        else if (lost)
            remedy = then(remedy, remedy_reinstall(inventory, lost->package));
        else
            list_add(&others, soname);
    }
    if (!others.count)
        return remedy;
    struct remedy *install = remedy_install(check, &others, NULL, NULL);
    if (!remedy)
        return install;
    struct remedy *whole = remedy_joined(remedy, install);
    whole->has_manual_step = !install->actions.count;
    return whole;
}
