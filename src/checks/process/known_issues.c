/* Reports known bad combinations, and adds framework-specific remedies. */
#include "checks/checks.h"

#include "base/memory.h"
#include "base/text.h"
#include "checks/remedies.h"

#include <string.h>

static struct gpu_list visible_gpus(const struct check_context *check)
{
    return host_visible_gpus(check->model->host, &check->consumer->variables);
}

static struct gpu_list matching_gpus(const struct check_context *check,
                                     const struct known_issue *issue)
{
    struct gpu_list gpus = visible_gpus(check), matching = {0};
    LIST_EACH(const struct gpu, gpu, &gpus) {
        bool name_matches = !issue->gpu_names.count ||
                            (gpu->name && text_matches_any(gpu->name, &issue->gpu_names));
        if (name_matches && range_admits(issue->gpu, gpu->compute_capability))
            list_add(&matching, gpu);
    }
    return matching;
}

static bool is_worked_around(const struct consumer *consumer, const struct known_issue *issue)
{
    LIST_EACH(const struct pair, setting, &issue->unless_set) {
        const char *value = variables_get(&consumer->variables, setting->key);
        if (value && text_matches(value, setting->value))
            return true;
    }
    return false;
}

static bool libraries_match(const struct check_context *check, const struct known_issue *issue)
{
    LIST_EACH(const struct pair, pair, &issue->libraries) {
        const struct object *object =
            process_reporter(check->process, knowledge_library(check->knowledge, pair->key));
        if (!object || !list_has(&check->objects, object) ||
            !range_admits(pair->value, object->library->version))
            return false;
    }
    return true;
}

static bool issue_applies(const struct check_context *check, const struct known_issue *issue)
{
    const struct consumer *consumer = check->consumer;
    size_t least_gpus =
        issue->least_gpus ? issue->least_gpus : issue->gpu || issue->gpu_names.count;
    return !consumer->cpu_only &&
           (!issue->consumer || text_equal(issue->consumer, consumer->name)) &&
           range_admits(issue->versions, consumer->number) &&
           range_admits(issue->cuda, process_cuda(check->process)) &&
           range_admits(issue->driver, profile_of(check->model, check->process).driver) &&
           matching_gpus(check, issue).count >= least_gpus && libraries_match(check, issue) &&
           !is_worked_around(consumer, issue);
}

/* At most a warning if another visible GPU is unaffected, unless the issue needs several GPUs or
 * --gpu named them. */
static enum severity severity_of(const struct check_context *check, const struct known_issue *issue)
{
    bool has_another_gpu = !issue->least_gpus && !check->model->host->gpus_given &&
                           matching_gpus(check, issue).count < visible_gpus(check).count;
    return issue->record.unverified || has_another_gpu ? MAX_OF(issue->severity, SEVERITY_WARNING)
                                                       : issue->severity;
}

/* Adds the names by which `explain` matches a log signature to this finding. A signature matches if
 * the issue's message or remedy mentions its workaround. */
static void add_issue_names(const struct knowledge *knowledge, const struct known_issue *issue,
                            struct finding *finding)
{
    LIST_EACH(const struct pair, setting, &issue->unless_set)
        finding_add_name(finding, setting->key);
    LIST_EACH(const struct signature, signature, &knowledge->signatures)
        if (signature->workaround && (strstr(issue->message, signature->workaround) ||
                                      strstr(issue->remedy, signature->workaround)))
            finding_add_name(finding, signature->workaround);
    LIST_EACH(const struct library, library, &knowledge->libraries)
        if (library->title && strstr(issue->message, library->title))
            finding_add_name(finding, library->record.name);
}

static void report_issue(struct check_context *check, const struct known_issue *issue)
{
    const struct host *host = check->model->host;
    enum severity severity = severity_of(check, issue);
    struct finding *reported =
        issue->id ? finding_of(check->model, check->consumer, issue->id) : NULL;
    if (reported && reported->severity <= severity)
        return;

    struct gpu_list gpus = matching_gpus(check, issue);
    bool names_gpu = issue->id && issue->gpu;
    struct finding *finding = finding_add(
        check->model, check->consumer, text_or(issue->id, FINDING_KNOWN_ISSUE), severity,
        "%s%s: %s", consumer_label(check->consumer),
        names_gpu ? text_format(" on %s", gpu_label(host, list_first(&gpus))) : "", issue->message);
    if (issue->record.unverified)
        finding_assume(finding);
    if (reported)
        finding_set_cause(check->model, reported, finding);
    finding_add_subject(finding, issue->record.name);
    add_issue_names(check->knowledge, issue, finding);
    finding_add_remedy(finding, remedy_from_knowledge(issue->remedy, &issue->commands, NULL, NULL));
    LIST_EACH(const struct pair, pair, &issue->libraries) {
        struct object *object =
            process_reporter(check->process, knowledge_library(check->knowledge, pair->key));
        finding_add_detail(finding,
                           (struct detail){object_name(object), object->library->version_text,
                                           object->file->path,
                                           load_reason(check->process, object->load)});
    }
    if (!finding->paths.count)
        finding_add_path(finding, check->consumer->location);
}

static bool import_supplies(const struct process *process, const struct load_list *loads)
{
    LIST_EACH(const struct load, load, loads) {
        const struct object *object = map_get(&process->by_name, load->name);
        if (!object || !object->load || object->load->request->stage == STAGE_USE ||
            object->load->request->failed)
            return false;
    }
    return loads->count;
}

/* An unreachable library is only an assumed fault if another framework of the environment would
 * load it when imported first. */
static void weigh_neighbours(struct check_context *check)
{
    struct finding *finding =
        finding_of(check->model, check->consumer, FINDING_LIBRARY_UNREACHABLE);
    const struct environment *environment = check->consumer->environment;
    if (!finding || !environment || check->consumer->host)
        return;
    LIST_EACH(const struct process, process, &check->model->processes) {
        const struct consumer *other = process->consumer;
        if (other == check->consumer || other->environment != environment || !other->framework ||
            !other->framework->lends.count || !import_supplies(process, &finding->loads))
            continue;
        finding_assume(finding);
        finding->message =
            text_format("%s, unless %s is imported first", finding->message, other->name);
        return;
    }
}

/* Adds the framework's own remedy for a finding, from its facts remedy_ID and command_ID. */
static void add_own_remedies(struct check_context *check)
{
    const struct pair_list *facts = &check->consumer->facts;
    struct installer pip = installer_for(check->consumer->environment, MANAGER_PIP);
    LIST_EACH(struct finding, finding, &check->model->findings) {
        if (finding->consumer != check->consumer)
            continue;
        const char *text = pairs_get(facts, text_format("remedy_%s", finding->id));
        struct string_list commands =
            list_of_text(pairs_get(facts, text_format("command_%s", finding->id)));
        finding_add_remedy(finding, remedy_from_knowledge(text, &commands, NULL, &pip));
    }
}

void check_known_issues(struct check_context *check)
{
    LIST_EACH(const struct known_issue, issue, &check->knowledge->issues)
        if (issue_applies(check, issue))
            report_issue(check, issue);
    weigh_neighbours(check);
    add_own_remedies(check);
}
