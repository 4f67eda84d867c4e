/* Loads that fail: the file is damaged, refused, off the search path or nowhere. */
#include "checks/remedies.h"

#include "base/memory.h"
#include "base/path.h"
#include "base/text.h"
#include "checks/link_targets.h"
#include "inventory/requirements.h"
#include "loader/consumer_process.h"
#include "loader/search.h"

#include <errno.h>
#include <string.h>

struct finding *finding_for_load(struct check_context *check, const char *id,
                                 enum severity severity, struct load *load)
{
    struct finding *finding = finding_add(check->model, check->consumer, id, severity, "%s", "");
    LIST_EACH(struct finding, other, &check->model->findings)
        if (other != finding && other->consumer == finding->consumer && finding_is(other, id) &&
            other->severity == finding->severity) {
            list_remove(&check->model->findings, finding);
            finding = other;
        }
    list_add(&finding->loads, load);
    return finding;
}

struct string_list finding_load_names(const struct finding *finding)
{
    struct string_list names = {0};
    LIST_EACH(const struct load, load, &finding->loads)
        list_add_text_once(&names, path_name(load->name));
    return names;
}

/* One wheel holds one major, so installing another would take this one from its users. A pinned
 * version is the consumer's own, and comes back all the same. */
static bool would_replace(const struct remedy *remedy, const struct package *present)
{
    LIST_EACH(const struct action, action, &remedy->actions)
        LIST_EACH(const char, requirement, &action->packages)
            if (present && present->manager == MANAGER_PIP &&
                text_starts(requirement, text_format("%s>", present->name)))
                return true;
    return false;
}

static bool is_used_by_others(const struct check_context *check, const struct package *package)
{
    struct inventory *inventory = check->model->inventory;
    struct environment *environment = check->consumer->environment;
    LIST_EACH(const struct process, process, &check->model->processes)
        LIST_EACH(const struct object, object, &process->objects)
            if (process != check->process && object->library && object->library->package == package)
                return true;
    if (!environment)
        return true;
    struct requirement_list requirements =
        requirements_on(environment_requirements(inventory, environment), package);
    LIST_EACH(const struct requirement, requirement, &requirements)
        if (requirement->from != check->consumer->package)
            return true;
    return false;
}

/* The libraries of one project are told together: "FFmpeg (libavutil.so.60 and 4 more)". */
static struct string_list missing_things(const struct check_context *check,
                                         const struct string_list *names)
{
    struct string_list parts = {0}, projects = {0};
    LIST_EACH(const char, name, names) {
        const char *project = knowledge_project_of(check->knowledge, name);
        if (project)
            list_add_text_once(&projects, project);
        else
            list_add(&parts, name);
    }
    LIST_EACH(const char, project, &projects) {
        struct string_list own = {0};
        LIST_EACH(const char, name, names)
            if (text_equal(knowledge_project_of(check->knowledge, name), project))
                list_add(&own, name);
        list_add(&parts, text_format("%s (%s)", project, text_enumerate(&own, 1)));
    }
    return parts;
}

/* An add-on that wants another CUDA than its host's is the wrong build, whatever is added for it.
 */
static struct remedy *build_for_host(const struct check_context *check, const struct load *load)
{
    const struct consumer *host = check->consumer->host;
    struct version wanted = knowledge_cuda_of_soname(check->knowledge, path_name(load->name));
    if (!host || version_agrees(version_cut(wanted, 1), host->cuda))
        return NULL;
    struct remedy *known = remedy_build_for_host(check);
    LIST_EACH(const struct unresolved, symbol, &load->request->unresolved)
        if (!known && symbol_is_hosts(check, symbol))
            return remedy_rebuild_for_host(check);
    return known;
}

static void word_missing(struct check_context *check, struct finding *finding)
{
    struct string_list names = finding_load_names(finding);
    struct string_list things = missing_things(check, &names);
    const struct load *first = list_first(&finding->loads);
    finding->message = text_format(
        "%s %s %s, which %s not installed%s", subject_of(check->consumer),
        finding->severity == SEVERITY_INFO ? "could use" : "needs", text_enumerate(&things, 3),
        things.count > 1 ? "are" : "is", check->consumer->environment ? " for it" : "");
    if (first->request->variant_count)
        finding_add_detail(
            finding, (struct detail){.path = first->request->name,
                                     .why = text_format("the nearest to loading of %zu variants",
                                                        first->request->variant_count)});
    const struct recorded_file *lost = record_of_lost(check, path_name(first->name));
    const struct library_file *present = lost ? NULL : other_major(check, path_name(first->name));
    LIST_EACH(const struct load, load, &finding->loads)
        finding_add_detail(finding, (struct detail){.name = path_name(load->name),
                                                    .why = load_reason(check->process, load)});
    finding_add_path(finding, lost ? lost->path : NULL);
    finding_add_path(finding, first->requester->file ? first->requester->file->path : NULL);
    struct remedy *other_build = lost ? NULL : build_for_host(check, first);
    finding_add_remedy(finding, other_build ? other_build : remedy_supply(check, &names));
    if (!present || finding->severity == SEVERITY_INFO)
        return;
    finding_add_detail(finding, (struct detail){present->elf->soname, present->version_text,
                                                present->file->path,
                                                "another major, which cannot stand in"});
    if (check->consumer->kind >= CONSUMER_DIRECTORY || other_build)
        return;
    other_build = remedy_other_build(check, present);
    if (other_build && would_replace(list_first(&finding->remedies), present->package) &&
        is_used_by_others(check, present->package))
        finding->remedies.count = 0;
    finding_add_remedy(finding, other_build);
}

static void report_refused(struct check_context *check, struct load *load)
{
    bool is_damaged = load->failure == FAILURE_DAMAGED;
    LIST_EACH(const struct finding, other, &check->model->findings)
        if (other->consumer == check->consumer && finding_has_path(other, load->file->path))
            return;
    if (load->failure == FAILURE_START_ONLY || load->failure == FAILURE_STATIC_TLS) {
        report_start_only(check, load);
        return;
    }
    struct finding *finding = finding_add(
        check->model, check->consumer,
        is_damaged ? FINDING_LIBRARY_DAMAGED : FINDING_EXECUTABLE_STACK, load_severity(check, load),
        "%s cannot load %s: %s", subject_of(check->consumer), path_name(load->name),
        is_damaged ? text_format("the file %s", load->reason)
                   : text_format("it asks for an executable stack, which glibc %s refuses",
                                 version_text(check->process->platform->glibc)));
    finding_add_load(finding, check->process, load);
    if (is_damaged) {
        finding_add_remedy(finding, remedy_restore(check->model->inventory, load->file));
        finding_add_remedy(finding, remedy_drop_entry(check->process, load));
        return;
    }
    finding_add_remedy(finding, remedy_by_hand("upgrade the package"));
    finding_add_remedy(
        finding,
        remedy_explained(remedy_of(action_run("patchelf", "--clear-execstack", load->file->path)),
                         "clear the flag"));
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
            !load->request->lacks_driver && !(load->file && load->file->status.is_placeholder) &&
            (load->file || copy_on_disk(check, load->name) || other_major(check, load->name)))
            return false;
    return true;
}

static bool is_driver(const struct check_context *check, const struct load *load)
{
    const struct library *library = knowledge_library_of_file(check->knowledge, load->name);
    return library && library->driver;
}

/* Distributions and container runtimes supply the driver in parts. */
static void report_driver_part(struct check_context *check, struct load *load)
{
    enum severity severity = load_severity(check, load);
    if (load->request->need == NEED_QUIET || report_misplaced(check, load, severity))
        return;
    struct finding *finding = finding_add(check->model, check->consumer, FINDING_DRIVER_INCOMPLETE,
                                          severity, "%s needs %s, which the installed driver lacks",
                                          subject_of(check->consumer), load->name);
    finding_add_load(finding, check->process, load);
    finding_add_path(finding, load->requester->file ? load->requester->file->path : NULL);
    if (check->model->host->is_container)
        finding_add_remedy(
            finding, remedy_by_hand("start the container with NVIDIA_DRIVER_CAPABILITIES=all"));
    else
        finding_add_remedy(
            finding, remedy_by_hand("install the driver's package that holds %s", load->name));
}

/* The driver's absence is the machine's fault, not the consumer's, unless the consumer cannot even
 * start without it or wants a name that the installed driver lacks. */
static void judge_absent_driver(struct check_context *check, struct load *load)
{
    const struct load *driver = process_driver_load(check->process);
    const struct host *host = check->model->host;
    bool is_part = !text_equal(soname_stem(load->name), "libcuda");
    bool is_here = host->gpus.count && !host->driver_given && !host->gpus_given;
    if (is_part && is_here && library_file_is_usable(host->driver_library, NULL)) {
        report_driver_part(check, load);
    } else if (!is_part && driver && driver->object && text_ends(load->name, ".so") &&
               library_file_is_usable(driver->object->library, NULL)) {
        struct finding *finding =
            report_near_miss(check, FINDING_LINK_MISSING, load_severity(check, load), load,
                             driver->file, "the driver has no link of that bare name");
        const char *link = path_join(path_parent(driver->opened_as), load->name);
        finding_add_path(finding, link);
        struct action action = action_link(link, path_name(driver->name));
        action.as_root = true;
        finding_extend_remedy(finding, remedy_then(remedy_of(action), action_ldconfig()));
    } else if (load->request->stage == STAGE_START && !host->gpus.count && !host->driver_given) {
        struct finding *finding = finding_add(
            check->model, check->consumer, FINDING_DRIVER_MISSING, SEVERITY_ERROR,
            "%s cannot start without the NVIDIA driver's %s", check->consumer->name, load->name);
        finding_add_load(finding, check->process, load);
        finding_add_path(finding, check->consumer->program);
        finding_add_remedy(finding,
                           remedy_by_hand("run it on a machine with an NVIDIA GPU and its driver"));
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
        model_add_doubt(
            check->model, consumer,
            text_format("%s sets LD_LIBRARY_PATH by a command, so whether %s is found is not known",
                        consumer->variables.unknown_search_path, load->name));
        return;
    }
    /* Whoever uses such a set will say where its neighbours are. */
    if (load->request->need == NEED_QUIET || (is_discovered_set && found_somewhere))
        return;
    if (!found_somewhere && severity == SEVERITY_ERROR && !is_discovered_set &&
        knowledge_library_of_file(check->knowledge, load->name))
        inventory_search_widely(check->model->inventory);
    if (!report_misplaced(check, load, severity))
        list_add_once(missing, finding_for_load(check, FINDING_LIBRARY_MISSING, severity, load));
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
        finding_add(check->model, check->consumer, FINDING_LIBRARY_MISSING, SEVERITY_ERROR,
                    "%s cannot start: its loader %s does not exist",
                    path_name(check->consumer->program), own->interpreter);
    finding_add_path(finding, check->consumer->program);
    finding_add_subject(finding, own->interpreter);
    finding_add_remedy(
        finding,
        remedy_by_hand("install what holds that loader, or use a build made for this system"));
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
