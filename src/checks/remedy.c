#include "checks/remedy.h"

#include "base/memory.h"
#include "base/path.h"
#include "base/pattern.h"
#include "base/text.h"
#include "knowledge/package_names.h"
#include "loader/search.h"

#include <string.h>

const char *remedy_pip(const struct environment *environment, const char *verb)
{
    if (!environment || !environment->interpreter)
        return text_format("pip %s", verb);
    const char *python = text_shell_word(environment->interpreter);
    return environment->made_by_uv ? text_format("uv pip %s --python %s", verb, python)
                                   : text_format("%s -m pip %s", python, verb);
}

const char *remedy_pip_install(const struct environment *environment, const char *command,
                               const char *options)
{
    const char *arguments = command ? text_after(command, "pip install ") : NULL;
    return arguments
               ? text_format("%s %s%s", remedy_pip(environment, "install"), options, arguments)
               : NULL;
}

static const struct environment *environment_of(const struct inventory *inventory,
                                                const struct package *package)
{
    LIST_EACH(const struct environment, environment, &inventory->environments)
        if (path_within(package->record, environment->prefix->path))
            return environment;
    return NULL;
}

const char *remedy_reinstall(struct inventory *inventory, const struct package *package)
{
    const char *name = text_shell_word(package->name);
    const char *pinned =
        text_shell_word(text_format("%s==%s", package->name, text_or(package->version, "")));
    switch (package->manager) {
    case MANAGER_PIP:
        return text_format("%s --force-reinstall --no-deps %s",
                           remedy_pip(environment_of(inventory, package), "install"), pinned);
    case MANAGER_CONDA:
        return text_format("conda install -p %s --force-reinstall %s",
                           text_shell_word(package->base->path), pinned);
    case MANAGER_DPKG:
        return text_format("sudo apt-get install --reinstall %s", name);
    case MANAGER_PACMAN:
        return text_format("sudo pacman -S %s", name);
    default:
        return text_format("sudo dnf reinstall %s", name);
    }
}

const char *remedy_restore(struct inventory *inventory, struct file *entry)
{
    const struct package *package = package_owning(inventory, entry);
    return package ? remedy_reinstall(inventory, package)
                   : "restore it from where it came, or remove it: no package owns it";
}

static bool searches_wheels(const struct check_context *check)
{
    LIST_EACH(const struct object, object, &check->process->objects)
        if (strstr(text_or(object->elf->runpath, text_or(object->elf->rpath, "")), "/nvidia/") ||
            (object->file && strstr(object->file->path, "-packages/nvidia/")))
            return true;
    return false;
}

/* A wheel helps only a consumer that looks for one. */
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
    if (has_wheels && !by_conda && searches_wheels(check))
        return true;
    *manager = MANAGER_CONDA;
    if (is_conda || system_manager(inventory, manager))
        return true;
    *manager = MANAGER_PIP;
    return has_wheels;
}

/* The one version of a wheel that the consumer's own metadata asks for, or NULL. */
static const char *pinned_version(const struct check_context *check, const char *name)
{
    const struct consumer *consumer =
        check->consumer->host ? check->consumer->host : check->consumer;
    const char *path = pairs_get(&consumer->facts, "metadata");
    const char *text = path ? tree_text_as(check->model->inventory->tree, path, TEXT_PYTHON) : NULL;
    const char *pattern =
        text_format("^Requires-Dist: %s *\\(?== *([0-9.]*[0-9])([^.0-9]|$)", name);
    struct string_list groups = pattern_groups(pattern, text_or(text, ""));
    return groups.count ? groups.items[1] : NULL;
}

static const char *requirement(const struct check_context *check, const char *soname,
                               struct version cuda, const char *range, enum manager manager)
{
    const struct knowledge *knowledge = check->knowledge;
    const struct library *library = knowledge_library_of_file(knowledge, soname);
    if (!library)
        return NULL;
    unsigned major = soname_version(soname).part[0];
    struct package_name package =
        knowledge_package(knowledge, (struct package_query){library, manager, cuda, major});
    const char *name = package.name;
    if (package.versions)
        return text_shell_word(text_format("%s%s", name, package.versions));
    if (!name || (manager != MANAGER_PIP && manager != MANAGER_CONDA))
        return name;
    if (!range && major)
        range = text_format(">=%u,<%u", major, major + 1);
    const char *pinned = manager == MANAGER_PIP ? pinned_version(check, name) : NULL;
    if (pinned && (library->free_major || range_admits(range, version_parse(pinned))))
        range = text_format("==%s", pinned);
    return text_shell_word(text_format("%s%s", name, text_or(range, "")));
}

static const char *install_command(const struct check_context *check, enum manager manager)
{
    const struct environment *environment = check->consumer->environment;
    switch (manager) {
    case MANAGER_PIP:
        return remedy_pip(environment, "install");
    case MANAGER_CONDA:
        return text_format("conda install%s%s -c conda-forge", environment ? " -p " : "",
                           environment ? text_shell_word(environment->prefix->path) : "");
    case MANAGER_DPKG:
        return "sudo apt-get install";
    case MANAGER_PACMAN:
        return "sudo pacman -S";
    default:
        return "sudo dnf install";
    }
}

const char *remedy_install(const struct check_context *check, const struct string_list *sonames,
                           const char *range, const struct package *owner)
{
    struct version cuda =
        check->consumer->cuda.count ? check->consumer->cuda : process_cuda(check->process);
    enum manager manager = owner ? owner->manager : MANAGER_PIP;
    struct string_list requirements = {0};
    bool known = owner || manager_for(check, cuda, &manager);
    LIST_EACH(const char, soname, sonames) {
        struct version own = knowledge_cuda_of_soname(check->knowledge, soname);
        const char *text = requirement(
            check, soname, cuda.count && version_agrees(own, cuda) ? cuda : own, range, manager);
        if (known && text)
            list_add_text_once(&requirements, text);
    }
    const char *version = range ? text_format(" (version %s)", range) : "";
    if (!requirements.count)
        return text_format("install the package that provides %s%s%s%s", text_enumerate(sonames, 3),
                           version, cuda.count ? " for CUDA " : "",
                           text_or(version_text(cuda), ""));
    /* pip leaves alone a version that meets the requirement. */
    const char *upgrade = owner && manager == MANAGER_PIP && !range ? "--upgrade " : "";
    return text_format("%s %s%s%s", install_command(check, manager), upgrade,
                       text_join(&requirements, " "),
                       manager == MANAGER_PIP || manager == MANAGER_CONDA ? "" : version);
}

const char *remedy_drop_entry(const struct process *process, const struct load *load)
{
    if (load->via != VIA_LD_LIBRARY_PATH && load->via != VIA_LD_PRELOAD)
        return NULL;
    if (load->via == VIA_LD_PRELOAD && list_has_text(&process->system->preloads, load->entry))
        return text_format("take %s out of /etc/ld.so.preload", load->entry);
    const char *origin = inventory_origin(process->system->inventory, &process->consumer->variables,
                                          via_name(load->via), load->entry);
    bool in_file = origin && *origin == '/';
    return text_format("take %s out of %s%s%s", *load->entry ? load->entry : "the empty entry",
                       via_name(load->via), in_file ? ", which gets it at " : "",
                       in_file ? origin : "");
}

const char *remedy_add_to_path(const char *directory)
{
    return text_format("export LD_LIBRARY_PATH=%s${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}",
                       text_shell_word(directory));
}

const char *remedy_link(const char *target, const char *link)
{
    return text_format("ln -sfn %s %s", text_shell_word(target), text_shell_word(link));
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

/* What the culprit's own family takes from the entry goes away with it. */
static bool entry_is_needed(const struct check_context *check, const struct load *culprit)
{
    const struct library *family = front_of(check, culprit->object);
    LIST_EACH(const struct load, load, &check->loads)
        if (load->via == VIA_LD_LIBRARY_PATH && text_equal(load->entry, culprit->entry) &&
            !(family && (front_of(check, load->object) == family ||
                         front_of(check, load->requester) == family)) &&
            load->request->need == NEED_REQUIRED && !without_variables(check, load).file)
            return true;
    return false;
}

/* The package that recorded another file under this name. It thinks all is well, so asking it for
 * a version does nothing. */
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

const char *remedy_wrong_copy(const struct check_context *check, const struct load *load,
                              const char *range)
{
    struct inventory *inventory = check->model->inventory;
    /* A part that lies beside the library that opened it came with that library. */
    while (load->requester->load && front_of(check, load->requester) &&
           front_of(check, load->requester) == front_of(check, load->object) &&
           load->requester->file->parent == load->file->parent)
        load = load->requester->load;
    const char *drop = remedy_drop_entry(check->process, load);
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
        return text_format("%s %s", remedy_pip(check->consumer->environment, "uninstall"),
                           text_shell_word(owner->name));
    bool is_own = path_within(load->file->path, check->consumer->location);
    struct string_list soname = {0};
    list_add(&soname, otherwise.name);
    if (!knowledge_library_of_file(check->knowledge, otherwise.name) && owner)
        return remedy_reinstall(inventory, owner);
    return remedy_install(
        check, &soname, range,
        is_own || !check->consumer->environment || !searches_wheels(check) ? owner : NULL);
}

const char *remedy_fitting_build(const struct check_context *check)
{
    const struct consumer *consumer = check->consumer;
    if (!consumer->framework)
        return NULL;
    struct machine_profile machine = profile_of(check->model, check->process);
    const struct release *own = framework_release(consumer->framework, consumer->number);
    struct advice advice = advice_best(check->knowledge, consumer->framework, own, &machine);
    if (!advice.build || advice.build == consumer->build)
        advice = advice_best(check->knowledge, consumer->framework, NULL, &machine);
    const char *command = advice.build == consumer->build ? NULL : advice_command(&advice);
    /* pip takes another build of the same release for the one that is installed. */
    const char *options = advice.release == own ? "--force-reinstall " : "";
    return text_or(remedy_pip_install(consumer->environment, command, options), command);
}

static bool build_uses(const struct knowledge *knowledge, const struct build *build,
                       const struct library_file *file)
{
    const struct library *front = knowledge_front(knowledge, file->library);
    struct version own = front->free_major ? file->version : soname_version(file->elf->soname);
    struct library_list libraries = build_libraries(knowledge, build);
    LIST_EACH(const struct library, library, &libraries)
        if (knowledge_front(knowledge, library) == front)
            return version_agrees(build_version(build, library->record.name), version_cut(own, 1));
    /* The build's CUDA stands for the libraries that come with the toolkit. */
    return text_matches_any(front->record.name,
                            knowledge_list(knowledge, LIST_TOOLKIT_LIBRARIES)) &&
           file->cuda.count && build_cuda(build).part[0] == file->cuda.part[0];
}

const char *remedy_other_build(const struct check_context *check,
                               const struct library_file *present)
{
    const struct consumer *consumer = check->consumer;
    struct advice older = {0}, newer = {0};
    for (size_t i = 0; consumer->framework && i < consumer->framework->releases.count; i++) {
        const struct release *release = consumer->framework->releases.items[i];
        LIST_EACH(const struct build, build, &release->builds) {
            bool is_newer = version_compare(release_oldest(release), consumer->number) > 0;
            struct advice *side = is_newer ? &newer : &older;
            if (build_uses(check->knowledge, build, present) &&
                (!side->build || (version_compare(release_oldest(release),
                                                  release_oldest(side->release)) < 0) == is_newer))
                *side = (struct advice){consumer->framework, release, build, FIT_FULLY};
        }
    }
    const char *name =
        text_or(consumer->framework ? consumer->framework->title : NULL, consumer->name);
    const char *label =
        present->version_text ? library_label(check->knowledge, present) : present->elf->soname;
    if (older.build) {
        bool steps_back = !range_admits(older.release->versions, consumer->number) ||
                          version_compare(build_cuda(older.build), consumer->cuda) < 0;
        return text_format("%s the %s %s built for CUDA %s and %s",
                           steps_back ? "downgrade to" : "use", name,
                           version_text(release_newest(older.release)),
                           version_text(build_cuda(older.build)), label);
    }
    if (newer.build)
        return text_format("upgrade to %s %s or later, which works with %s", name,
                           version_text(release_oldest(newer.release)), label);
    return text_format("use a build of %s made for %s", name, label);
}
