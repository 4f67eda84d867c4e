/* The Requires-Dist of Python distributions, where it names a framework or a CUDA wheel. */
#include "checks/remedies.h"

#include "base/path.h"
#include "base/text.h"
#include "inventory/pins.h"
#include "knowledge/package_names.h"
#include "loader/search.h"

/* The unmet requirements on one distribution. */
struct broken_pin {
    struct model *model;
    struct environment *environment;
    struct requirement_list unmet;
    const struct consumer *framework; /* that the distribution is, or NULL */
};

static const struct consumer *framework_called(const struct environment *environment,
                                               const char *name)
{
    LIST_EACH(const struct consumer, consumer, &environment->consumers)
        if (consumer->package && text_equal(consumer->package->name, name))
            return consumer;
    return NULL;
}

static bool is_required_by(const struct broken_pin *pin, const struct consumer *consumer)
{
    LIST_EACH(const struct requirement, requirement, &pin->unmet) {
        if (requirement->from == consumer->package)
            return true;
        /* torch pins most of its wheels through the metapackage cuda-toolkit. */
        struct requirement_list above =
            requirements_on(pin->environment->requirements, requirement->from);
        LIST_EACH(const struct requirement, outer, &above)
            if (outer->from == consumer->package && !distribution_import_name(requirement->from))
                return true;
    }
    return false;
}

static bool is_about_wheel(const struct broken_pin *pin, const struct finding *finding)
{
    const struct knowledge *knowledge = pin->model->inventory->knowledge;
    LIST_EACH(const struct load, load, &finding->loads) {
        const char *name = path_name(load->name);
        if ((load->failure == FAILURE_NOT_FOUND || knowledge_library_of_file(knowledge, name)) &&
            wheel_may_hold(knowledge, list_first(&pin->unmet)->name, name))
            return true;
    }
    return false;
}

/* By the package's own files, since its process also holds those of its host. */
static struct version cuda_needed_by(const struct model *model, const struct package *package)
{
    struct version cuda = {0};
    LIST_EACH(const struct process, process, &model->processes) {
        if (process->consumer->package != package)
            continue;
        cuda = process->consumer->cuda;
        struct load_list loads = process_loads(process);
        LIST_EACH(const struct load, load, &loads)
            if (!cuda.count && load->requester &&
                package_owning(model->inventory, load->requester->file) == package)
                cuda = knowledge_cuda_of_soname(model->inventory->knowledge, path_name(load->name));
    }
    return cuda;
}

static struct remedy *restore_pin(const struct broken_pin *pin)
{
    const struct requirement *first = list_first(&pin->unmet);
    struct process *process = model_process_of(pin->model, pin->framework);
    if (!process)
        return remedy_meet(pin->environment, first);
    struct check_context check = check_context_of(pin->model, process);
    return remedy_pinned_build(&check, first, cuda_needed_by(pin->model, first->from));
}

static const char *pin_text(const struct broken_pin *pin)
{
    const struct requirement *first = list_first(&pin->unmet);
    struct string_list dependents = {0};
    LIST_EACH(const struct requirement, requirement, &pin->unmet)
        if (text_equal(requirement->text, first->text))
            list_add_text_once(&dependents, requirement->from->name);
    const char *state = first->installed
                            ? text_format("but %s is installed", first->installed->version)
                            : "which is not installed";
    return text_format("%s require%s %s, %s", text_enumerate(&dependents, 3),
                       dependents.count == 1 ? "s" : "", first->text, state);
}

static bool can_load(struct process *process, const char *soname)
{
    struct load lookup = {.name = soname, .requester = process->program};
    search_library(process, &lookup, SEARCH_EVERYWHERE);
    return lookup.failure == FAILURE_NONE ||
           environment_library(process->system->inventory, process->consumer->environment, soname);
}

/* The library of the absent wheel, if the process could get no other copy of it. */
static const char *library_without_copy(const struct broken_pin *pin, struct process *process)
{
    const struct knowledge *knowledge = pin->model->inventory->knowledge;
    const char *wheel = list_first(&pin->unmet)->name;
    unsigned major = knowledge_cuda_major_in_name(knowledge, wheel);
    struct version cuda = major ? (struct version){1, {major}} : process->consumer->cuda;
    LIST_EACH(const struct library, library, &knowledge->libraries) {
        const char *soname = knowledge_soname(knowledge, library, cuda);
        if (soname && text_matches_any(wheel, &library->owners))
            return process_find(process, library) || can_load(process, soname) ? NULL : soname;
    }
    return NULL;
}

/* A package may open a library by a name that it puts together, which no file shows. A known
 * framework's steps say what it needs, and its add-ons take what it has. */
static void weigh_absence(const struct broken_pin *pin, struct finding *finding)
{
    const char *soname = NULL;
    LIST_EACH(struct process, process, &pin->model->processes) {
        const struct consumer *consumer = process->consumer;
        if (consumer->environment != pin->environment || consumer->kind != CONSUMER_PACKAGE ||
            consumer->host || consumer_is_mere_dependency(pin->model->inventory, consumer))
            continue;
        if (!(soname = library_without_copy(pin, process)))
            return;
    }
    if (!soname)
        return;
    finding->severity = SEVERITY_WARNING;
    finding->message = text_format("%s; nothing else supplies %s", finding->message, soname);
}

static struct finding *report(const struct broken_pin *pin)
{
    const struct requirement *first = list_first(&pin->unmet);
    struct finding *finding =
        finding_add(pin->model, NULL, FINDING_REQUIREMENT_UNMET,
                    first->installed ? SEVERITY_WARNING : SEVERITY_INFO, "%s", pin_text(pin));
    finding->environment = pin->environment->prefix->path;
    finding_add_subject(finding, first->name);
    finding_add_path(finding, first->installed ? first->installed->record : NULL);
    LIST_EACH(const struct requirement, requirement, &pin->unmet) {
        finding_add_path(finding, requirement->from->record);
        if (!text_equal(requirement->text, first->text))
            finding_add_detail(
                finding, (struct detail){.name = requirement->from->name,
                                         .version = requirement->from->version,
                                         .why = text_format("requires %s", requirement->text)});
    }
    finding_add_remedy(finding, restore_pin(pin));
    return finding;
}

/* A module that lacks symbols of the release that it pins fails whoever imports it. */
static void adopt_symbol_failure(struct finding *cause, struct finding *effect, struct model *model)
{
    const struct load *load = list_last(&effect->loads);
    if (load && load->request->failed && !load->request->is_assumed) {
        effect->evidence = EVIDENCE_PROVED;
        effect->severity = cause->severity = SEVERITY_ERROR;
    }
    list_add_once(&cause->affected, effect->consumer);
    list_add_all(&cause->names, &effect->names);
    finding_set_cause(model, effect, cause);
}

/* The pin is the cause of the missing symbols of a framework's add-ons. Any other finding that it
 * explains keeps its id, and gains the wheel's name and the way back. */
static void judge_pin(const struct broken_pin *pin)
{
    struct finding_list findings = {0};
    list_add_all(&findings, &pin->model->findings);
    struct finding *own = report(pin), *explained = NULL;
    LIST_EACH(struct finding, finding, &findings) {
        const struct consumer *consumer = finding->consumer;
        if (!consumer || consumer->environment != pin->environment ||
            finding->severity == SEVERITY_INFO)
            continue;
        bool is_add_on = pin->framework && consumer->host == pin->framework;
        if (is_add_on && consumer->kind == CONSUMER_PACKAGE &&
            finding_is(finding, FINDING_SYMBOL_MISSING)) {
            adopt_symbol_failure(own, finding, pin->model);
        } else if (is_required_by(pin, consumer) && (is_add_on || is_about_wheel(pin, finding))) {
            finding_add_detail(finding, (struct detail){.why = own->message});
            /* An add-on that is alone in wanting another host is the smaller thing to replace. */
            if (!pin->framework || pin->unmet.count > 1)
                finding_add_best_remedy(finding, restore_pin(pin));
            else
                finding_add_remedy(finding, restore_pin(pin));
            explained = explained ? explained : finding;
        }
    }
    if (explained && !own->effects.count)
        finding_set_cause(pin->model, own, explained);
    else if (own->severity == SEVERITY_INFO)
        weigh_absence(pin, own);
}

static void check_environment(struct model *model, struct environment *environment)
{
    struct inventory *inventory = model->inventory;
    const struct requirements *requirements = environment_requirements(inventory, environment);
    LIST_EACH(const struct requirement, first, &requirements->all) {
        const struct requirement_list *alike = map_get(&requirements->by_name, first->name);
        struct broken_pin pin = {model, environment,
                                 .framework = framework_called(environment, first->name)};
        if (first != list_first(alike) ||
            (!pin.framework && !text_matches_any(first->name, knowledge_list(inventory->knowledge,
                                                                             LIST_CUDA_PACKAGES))))
            continue;
        LIST_EACH(const struct requirement, requirement, alike)
            if (!requirement_is_met(requirement) &&
                requirement_is_binding(inventory, requirement) &&
                (requirement->installed || !model->installer_adds_requirements))
                list_add(&pin.unmet, requirement);
        if (pin.unmet.count)
            judge_pin(&pin);
    }
}

void check_requirements(struct model *model)
{
    struct environment_list done = {0};
    LIST_EACH(const struct process, process, &model->processes) {
        struct environment *environment = process->consumer->environment;
        if (environment && process->consumer->kind <= CONSUMER_PACKAGE &&
            list_last(&done) != environment && list_add_once(&done, environment))
            check_environment(model, environment);
    }
}
