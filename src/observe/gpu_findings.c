/* From a call that failed on a GPU to its cause: a finding that is there already, or a new one. */
#include "observe/gpu.h"

#include "base/memory.h"
#include "base/path.h"
#include "base/text.h"
#include "checks/remedies.h"

/* One fault, as one consumer meets it. */
struct incident {
    struct model *model;
    const struct knowledge *knowledge;
    const struct process *process;
    const struct gpu_attempt *attempt;
    const struct fault *fault;
    const struct object *object; /* whose function it is */
    const char *status;          /* its name, or NULL */
    const struct status_cause *cause;
};

static const struct object *owner_of(const struct incident *incident, const char *function)
{
    const char *name = text_starts(function, "cudnn")    ? "cudnn"
                       : text_starts(function, "cublas") ? "cublas"
                                                         : "cuda";
    return process_find(incident->process, knowledge_library(incident->knowledge, name));
}

static const char *status_name(const struct incident *incident)
{
    const struct object *reporter = owner_of(incident, incident->fault->reporter);
    if (!reporter || incident->fault->kind != FAULT_STATUS)
        return NULL;
    LIST_EACH(const struct status_table, table, &incident->knowledge->statuses)
        if (text_equal(table->library, reporter->library->library->record.name) &&
            range_admits(table->versions, soname_version(script_handle(reporter))) &&
            pairs_get(&table->names, incident->fault->text))
            return pairs_get(&table->names, incident->fault->text);
    return NULL;
}

static const struct status_cause *cause_of(const struct incident *incident)
{
    const struct variables *variables = &incident->process->consumer->variables;
    LIST_EACH(const struct status_cause, cause, &incident->knowledge->status_causes)
        if (incident->status && text_matches_any(incident->status, &cause->statuses) &&
            (!cause->if_set || variables_get(variables, cause->if_set)))
            return cause;
    return NULL;
}

static const char *what_happened(const struct incident *incident)
{
    const struct fault *fault = incident->fault;
    const char *call = text_format("%s()", text_replace(fault->function, "_v2", ""));
    if (incident->attempt->name)
        call = text_format("%s on %s", call, attempt_label(incident->attempt));
    if (fault->kind == FAULT_STATUS)
        return text_format("%s %s %s (%s)", call,
                           fault->reporter == fault->function ? "returned" : "ended in",
                           text_or(incident->status, "an unknown status"), fault->text);
    return text_format("%s %s%s", call, fault->kind == FAULT_WRONG ? "computed " : "", fault->text);
}

static bool names_the_library(const struct incident *incident, const struct finding *finding)
{
    const struct library *own = incident->object->library->library;
    LIST_EACH(const struct load, load, &finding->loads) {
        const char *names[] = {load->name, text_or(load->request->name, load->name)};
        for (size_t i = 0; i < COUNT_OF(names); i++) {
            const struct library *library =
                knowledge_library_of_file(incident->knowledge, path_name(names[i]));
            if (library && knowledge_front(incident->knowledge, library) == own)
                return true;
        }
    }
    return false;
}

static bool explains(const struct incident *incident, const struct finding *finding)
{
    const struct status_cause *cause = incident->cause;
    if (finding->severity == SEVERITY_INFO || finding_is(finding, FINDING_PROBE_FAILED) ||
        !finding_bears_on(finding, incident->process->consumer))
        return false;
    if (cause &&
        (finding_is(finding, cause->id) || list_has_text(&cause->explained_by, finding->id)))
        return !finding_is(finding, FINDING_FAMILY_SPLIT) || names_the_library(incident, finding);
    if (incident->object->library->library->driver)
        return finding->severity == SEVERITY_ERROR && names_the_library(incident, finding);
    if (cause && text_equal(cause->id, FINDING_GPU_MEMORY_LOW))
        return false;
    if (list_has_text(knowledge_list(incident->knowledge, LIST_FINDINGS_THAT_STOP_LIBRARIES),
                      finding->id))
        return finding->severity == SEVERITY_ERROR;
    return names_the_library(incident, finding) && !finding_is(finding, FINDING_VERSION_UNTESTED);
}

static struct finding *explanation_of(const struct incident *incident)
{
    struct finding *best =
        finding_for_error(incident->model, incident->process->consumer, incident->fault->text);
    LIST_EACH(struct finding, finding, &incident->model->findings)
        if (explains(incident, finding) && (!best || finding->severity < best->severity))
            best = finding;
    return best;
}

static bool load_probe_reported_it(const struct incident *incident)
{
    LIST_EACH(const struct finding, finding, &incident->model->findings)
        if (finding_is(finding, FINDING_PROBE_FAILED) &&
            finding->consumer == incident->process->consumer &&
            (finding->live == LIVE_CONTRADICTED ||
             (incident->fault->kind == FAULT_CRASH && !finding->affected.count)))
            return true;
    return false;
}

static void advise(const struct incident *incident, struct finding *finding, bool is_the_machines)
{
    const struct status_cause *cause = incident->cause;
    if (cause) {
        finding_add_remedy(finding,
                           remedy_from_knowledge(cause->remedy, &cause->commands, NULL, NULL));
        return;
    }
    finding_add_remedy(
        finding,
        remedy_by_hand("look for Xid lines in dmesg, which mean a fault of the GPU or its driver"));
    if (!is_the_machines)
        finding_add_remedy(finding,
                           remedy_restore(incident->model->inventory, incident->object->file));
}

static struct finding *report(const struct incident *incident)
{
    const struct status_cause *cause = incident->cause;
    const struct consumer *consumer = incident->process->consumer;
    const char *id = cause ? cause->id : FINDING_PROBE_FAILED, *what = what_happened(incident);
    bool is_memory = text_equal(id, FINDING_GPU_MEMORY_LOW);
    bool is_the_machines = is_memory || incident->object->library->library->driver;
    struct finding *finding =
        finding_add(incident->model, is_the_machines ? NULL : consumer, id, SEVERITY_ERROR,
                    "%s%s%s", is_the_machines ? "" : text_format("for %s, ", subject_of(consumer)),
                    what, cause ? text_format(": %s", cause->cause) : "");
    finding->live = LIVE_CONFIRMED;
    finding_add_subject(finding, incident->fault->function);
    advise(incident, finding, is_the_machines);
    if (!is_memory)
        finding_add_load(finding, incident->process, incident->object->load);
    return finding;
}

static void judge(struct incident *incident, struct map *reported)
{
    incident->status = status_name(incident);
    incident->cause = cause_of(incident);
    const char *what = what_happened(incident);
    const char *key = text_format("%s %s", file_identity(incident->object->file), what);
    struct finding *finding = map_get(reported, key), *known = explanation_of(incident);
    if (known && known != finding) {
        known->live = LIVE_CONFIRMED;
        known->live_note = what;
        /* Nothing at all runs where the driver fails. */
        if (incident->object->library->library->driver && !known->consumer)
            known->severity = SEVERITY_ERROR;
    } else if (!load_probe_reported_it(incident)) {
        if (!finding)
            map_put(reported, key, finding = report(incident));
        list_add_once(&finding->affected, incident->process->consumer);
    }
}

/* Later faults may only follow from the first that the consumer meets. */
static void judge_first_fault(struct model *model, const struct gpu_probe *gpu,
                              const struct process *process, struct map *reported)
{
    LIST_EACH(const struct gpu_attempt, attempt, &gpu->attempts)
        LIST_EACH(const struct fault, fault, &attempt->faults) {
            struct incident incident = {model, model->inventory->knowledge, process, attempt,
                                        fault};
            incident.object = owner_of(&incident, fault->function);
            if (incident.object && incident.object->load) {
                judge(&incident, reported);
                return;
            }
        }
}

static void contradict_doubts(struct model *model, const struct gpu_probe *gpu,
                              const struct consumer *consumer)
{
    const struct string_list *ids =
        knowledge_list(model->inventory->knowledge, LIST_FINDINGS_THAT_STOP_CUDA);
    LIST_EACH(const struct gpu_attempt, attempt, &gpu->attempts)
        LIST_EACH(struct finding, finding, &model->findings)
            if (attempt->result == GPU_USED && finding->severity == SEVERITY_ERROR &&
                list_has_text(ids, finding->id) && finding_concerns(finding, consumer))
                finding_contradict(finding,
                                   text_format("CUDA started on %s", attempt_label(attempt)));
}

void gpu_reconcile(struct model *model, const struct gpu_probe_list *gpus)
{
    struct map reported = {0};
    LIST_EACH(const struct gpu_probe, gpu, gpus)
        LIST_EACH(const struct probe, user, &gpu->users)
            contradict_doubts(model, gpu, user->process->consumer);
    LIST_EACH(const struct gpu_probe, gpu, gpus)
        LIST_EACH(const struct probe, user, &gpu->users)
            judge_first_fault(model, gpu, user->process, &reported);
    gpu_report_occupied(model, gpus);
}
