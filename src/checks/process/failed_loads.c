/* Loads that fail: the file is damaged, refused, off the search path or nowhere. */
#include "checks/remedy.h"

#include "base/memory.h"
#include "base/path.h"
#include "base/text.h"
#include "loader/consumer_process.h"
#include "loader/search.h"

#include <errno.h>
#include <string.h>

static struct file_list searched_directories(const struct check_context *check,
                                             const struct load *load)
{
    struct string_list paths = search_directories(check->process, load->requester);
    struct file_list directories = {0};
    struct file_list cached = loader_cached_directories(check->process->system);
    LIST_EACH(const char, path, &paths) {
        const struct file *directory = tree_find_directory(check->model->inventory->tree, path);
        if (directory)
            list_add_once(&directories, directory);
    }
    list_add_all(&directories, &cached);
    return directories;
}

/* Findings of one kind for one consumer share a cause, and so one entry. */
static struct finding *finding_for(struct check_context *check, const char *id,
                                   enum severity severity, struct load *load)
{
    struct finding *finding = finding_add(check->model, check->consumer, id, severity, "%s", "");
    LIST_EACH(struct finding, other, &check->model->findings)
        if (other != finding && other->consumer == finding->consumer && text_equal(other->id, id) &&
            other->severity == finding->severity) {
            list_remove(&check->model->findings, finding);
            finding = other;
        }
    list_add(&finding->loads, load);
    return finding;
}

static struct string_list names_in(const struct finding *finding)
{
    struct string_list names = {0};
    LIST_EACH(const struct load, load, &finding->loads)
        list_add_text_once(&names, path_name(load->name));
    return names;
}

static struct finding *report(struct check_context *check, const char *id, enum severity severity,
                              struct load *load, const struct file *entry, const char *cause)
{
    struct finding *finding = finding_for(check, id, severity, load);
    struct string_list names = names_in(finding);
    const struct library_file *library =
        library_file_of(check->model->inventory, (struct file *)entry);
    finding->message = text_format("%s cannot load %s: %s", subject_of(check->consumer),
                                   text_enumerate(&names, 3), cause);
    finding_add_detail(finding, (struct detail){path_name(load->name),
                                                library ? library->version_text : NULL, entry->path,
                                                load_reason(check->process, load)});
    finding_add_path(finding, library ? library->file->path : NULL);
    return finding;
}

static const char *with_ldconfig(const struct check_context *check, const struct file *directory,
                                 const char *command)
{
    return loader_configured_at(check->process->system, directory)
               ? text_format("sudo %s && sudo ldconfig", command)
               : command;
}

static struct finding *report_link(struct check_context *check, struct load *load,
                                   enum severity severity, struct file *directory)
{
    struct inventory *inventory = check->model->inventory;
    struct file *link = file_find_entry(directory, load->name);
    const struct library_directory *listed =
        inventory_add_directory(inventory, directory->path, false);
    const struct file *real = entry_with_soname(check, listed, load->name);
    bool dangles = link && !file_follow(link) && errno != EACCES;
    if (!dangles && (link || !real))
        return NULL;
    struct finding *finding =
        dangles ? report(check, "link-dangling", severity, load, link, "the link leads nowhere")
                : report(check, "link-missing", severity, load, real,
                         "the library is there, but no link bears that name");
    const char *path = path_join(directory->path, load->name);
    finding_add_path(finding, path);
    const char *command =
        real ? with_ldconfig(check, directory, remedy_link(real->name, path)) : NULL;
    if (command && finding->remedy)
        finding->remedy = text_format("%s; %s", finding->remedy, command);
    else if (!finding->remedy)
        finding->remedy = command ? command : remedy_restore(inventory, link);
    return finding;
}

static const char *unreachable_remedy(const struct finding *finding)
{
    struct string_list directories = {0};
    LIST_EACH(const struct detail, detail, &finding->details)
        list_add_text_once(&directories, path_parent(detail->path));
    return remedy_add_to_path(text_join(&directories, ":"));
}

static void mention_dangling_home(const struct check_context *check, struct finding *finding)
{
    struct inventory *inventory = check->model->inventory;
    struct string_list homes = inventory_places(inventory, LIST_TOOLKIT_HOMES);
    LIST_EACH(const char, home, &homes)
        LIST_EACH(const struct configured_directory, line, &check->process->system->configured)
            if (path_within(line->path, home) &&
                entry_dangles(tree_find_entry(inventory->tree, home))) {
                finding->message = text_format("%s; %s leads through %s, a dangling link",
                                               finding->message, line->origin, home);
                return;
            }
}

struct finding *report_misplaced(struct check_context *check, struct load *load,
                                 enum severity severity)
{
    struct file_list searched = searched_directories(check, load);
    LIST_EACH(struct file, directory, &searched) {
        struct finding *finding = report_link(check, load, severity, directory);
        if (finding)
            return finding;
    }
    const struct file *copy = copy_on_disk(check, load->name);
    if (!copy)
        return NULL;
    if (loader_configured_at(check->process->system, copy->parent) &&
        !load->requester->elf->no_default_paths) {
        struct finding *finding =
            report(check, "cache-stale", severity, load, copy,
                   "ld.so.conf names its directory, but ld.so.cache is out of date");
        finding_add_path(finding, "/etc/ld.so.cache");
        finding->remedy = "sudo ldconfig";
        return finding;
    }
    struct finding *finding = report(check, "library-unreachable", severity, load, copy,
                                     "on disk, but off the search path");
    mention_dangling_home(check, finding);
    finding->remedy = unreachable_remedy(finding);
    if (!text_equal(copy->name, load->name))
        finding->remedy = text_format(
            "%s; %s", remedy_link(copy->name, path_join(copy->parent->path, load->name)),
            finding->remedy);
    return finding;
}

static void word_missing(struct check_context *check, struct finding *finding)
{
    struct string_list names = names_in(finding);
    const struct load *first = list_first(&finding->loads);
    finding->message = text_format(
        "%s %s %s, which %s not installed%s", subject_of(check->consumer),
        finding->severity == SEVERITY_INFO ? "could use" : "needs", text_enumerate(&names, 3),
        names.count > 1 ? "are" : "is", check->consumer->environment ? " for it" : "");
    const struct recorded_file *lost = record_of_lost(check, path_name(first->name));
    const struct library_file *present = lost ? NULL : other_major(check, path_name(first->name));
    LIST_EACH(const struct load, load, &finding->loads)
        finding_add_detail(finding, (struct detail){.name = path_name(load->name),
                                                    .why = load_reason(check->process, load)});
    finding_add_path(finding, lost ? lost->path : NULL);
    finding_add_path(finding, first->requester->file ? first->requester->file->path : NULL);
    finding->remedy = lost ? remedy_reinstall(check->model->inventory, lost->package)
                           : remedy_install(check, &names, NULL, NULL);
    if (!present || finding->severity == SEVERITY_INFO)
        return;
    finding_add_detail(finding, (struct detail){present->elf->soname, present->version_text,
                                                present->file->path,
                                                "another major, which cannot stand in"});
    if (check->consumer->kind >= CONSUMER_DIRECTORY)
        return;
    /* One wheel holds one major, so installing the other would take this one from its users. */
    const char *other = remedy_other_build(check, present);
    bool would_replace = present->package && present->package->manager == MANAGER_PIP &&
                         strstr(finding->remedy, text_format("%s>", present->package->name));
    finding->remedy = would_replace ? other : text_format("%s; or %s", finding->remedy, other);
}

static void report_refused(struct check_context *check, struct load *load)
{
    bool is_damaged = load->failure == FAILURE_DAMAGED;
    LIST_EACH(const struct finding, other, &check->model->findings)
        if (other->consumer == check->consumer && list_has_text(&other->paths, load->file->path))
            return;
    struct finding *finding = finding_add(
        check->model, check->consumer, is_damaged ? "library-damaged" : "executable-stack",
        load_severity(check, load), "%s cannot load %s: %s", subject_of(check->consumer),
        path_name(load->name),
        is_damaged ? text_format("the file %s", load->reason)
                   : text_format("it asks for an executable stack, which glibc %s refuses",
                                 version_text(check->process->platform->glibc)));
    finding_add_load(finding, check->process, load);
    finding->remedy =
        is_damaged
            ? remedy_restore(check->model->inventory, load->file)
            : text_format("upgrade the package, or clear the flag: patchelf --clear-execstack %s",
                          text_shell_word(load->file->path));
    const char *drop = is_damaged ? remedy_drop_entry(check->process, load) : NULL;
    if (drop)
        finding->remedy = text_format("%s; or %s", finding->remedy, drop);
}

/* A plain "pip install tensorflow" on a machine with no GPU is meant to run on the CPU. */
static bool is_meant_for_cpu(const struct check_context *check)
{
    const struct framework *framework = check->consumer->framework;
    const struct host *host = check->model->host;
    if (!framework || !framework->runs_without_cuda || host->gpus.count || host->kernel_version)
        return false;
    LIST_EACH(const struct load, load, &check->loads)
        if (knowledge_library_of_file(check->knowledge, path_name(load->name)) &&
            load->request->stage == STAGE_USE && load->request->need == NEED_REQUIRED &&
            !load->request->lacks_driver &&
            (load->file || copy_on_disk(check, load->name) || other_major(check, load->name)))
            return false;
    return true;
}

static bool is_driver(const struct check_context *check, const struct load *load)
{
    const struct library *library = knowledge_library_of_file(check->knowledge, load->name);
    return library && library->driver;
}

/* The driver's absence is the machine's fault, not the consumer's, unless the consumer cannot even
 * start without it or wants a name that the installed driver lacks. */
static void judge_absent_driver(struct check_context *check, struct load *load)
{
    const struct load *driver = process_driver_load(check->process);
    const struct host *host = check->model->host;
    if (driver && driver->object && text_ends(load->name, ".so") &&
        library_file_is_usable(driver->object->library, NULL)) {
        struct finding *finding = report(check, "link-missing", load_severity(check, load), load,
                                         driver->file, "the driver has no link of that bare name");
        const char *link = path_join(path_parent(driver->opened_as), load->name);
        finding_add_path(finding, link);
        finding->remedy = text_format("sudo %s && sudo ldconfig", remedy_link(driver->name, link));
    } else if (load->request->stage == STAGE_START && !host->gpus.count && !host->driver_given) {
        struct finding *finding = finding_add(
            check->model, check->consumer, "driver-missing", SEVERITY_ERROR,
            "%s cannot start without the NVIDIA driver's %s", check->consumer->name, load->name);
        finding_add_load(finding, check->process, load);
        finding_add_path(finding, check->consumer->program);
        finding->remedy = "run it on a machine with an NVIDIA GPU and its driver";
    }
}

static bool already_reported(const struct check_context *check, const struct load *load)
{
    LIST_EACH(const struct load, other, &check->loads) {
        if (other == load)
            return false;
        if (other->failure == FAILURE_NOT_FOUND && text_equal(other->name, load->name) &&
            load_severity(check, other) <= load_severity(check, load))
            return true;
    }
    return false;
}

/* The parts that one library lacks are one fault, as grave as the gravest of them. */
static enum severity severity_with_siblings(const struct check_context *check,
                                            const struct load *load)
{
    enum severity severity = load_severity(check, load);
    LIST_EACH(const struct load, other, &check->loads)
        if (load->requester->library && load->request->need == NEED_REQUIRED &&
            other->requester == load->requester && other->failure == FAILURE_NOT_FOUND)
            severity = MIN_OF(severity, load_severity(check, other));
    return severity;
}

static void judge_not_found(struct check_context *check, struct load *load,
                            struct finding_list *missing)
{
    const struct consumer *consumer = check->consumer;
    enum severity severity = is_meant_for_cpu(check) && load->request->stage == STAGE_USE
                                 ? SEVERITY_INFO
                                 : severity_with_siblings(check, load);
    bool is_discovered_set = consumer->kind == CONSUMER_DIRECTORY && !consumer->named;
    bool found_somewhere = copy_on_disk(check, path_name(load->name));
    if (consumer->variables.unknown_search_path && found_somewhere) {
        check->process->consumer->unknown =
            text_format("%s sets LD_LIBRARY_PATH by a command, so whether %s is found is not known",
                        consumer->variables.unknown_search_path, load->name);
        return;
    }
    /* Whoever uses such a set will say where its neighbours are. */
    if (load->request->need == NEED_QUIET || (is_discovered_set && found_somewhere))
        return;
    if (!found_somewhere && severity == SEVERITY_ERROR && !is_discovered_set &&
        knowledge_library_of_file(check->knowledge, load->name))
        inventory_search_widely(check->model->inventory);
    if (!report_misplaced(check, load, severity))
        list_add_once(missing, finding_for(check, "library-missing", severity, load));
}

/* A tree with no loader at all, such as a package's, says nothing about this one. */
static void check_program_loader(struct check_context *check)
{
    struct tree *tree = check->model->inventory->tree;
    const struct platform *own = check->process->platform;
    const struct platform *usual = loader_platform(check->process->system, NULL);
    if (!check->process->program->file || tree_find(tree, own->interpreter) ||
        !tree_find(tree, usual->interpreter) || !elf_same_machine(&own->machine, &usual->machine))
        return;
    struct finding *finding =
        finding_add(check->model, check->consumer, "library-missing", SEVERITY_ERROR,
                    "%s cannot start: its loader %s does not exist",
                    path_name(check->consumer->program), own->interpreter);
    finding_add_path(finding, check->consumer->program);
    finding->remedy = "install what holds that loader, or use a build made for this system";
}

void check_failed_loads(struct check_context *check)
{
    struct finding_list missing = {0};
    check_program_loader(check);
    LIST_EACH(struct load, load, &check->loads) {
        if (load->failure == FAILURE_NONE || already_reported(check, load))
            continue;
        if (load->failure != FAILURE_NOT_FOUND)
            report_refused(check, load);
        else if (is_driver(check, load))
            judge_absent_driver(check, load);
        else
            judge_not_found(check, load, &missing);
    }
    LIST_EACH(struct finding, finding, &missing)
        word_missing(check, finding);
}
