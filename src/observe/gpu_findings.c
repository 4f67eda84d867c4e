/* From a call that failed on a GPU to its cause: a finding that is there already, or a new one. */
#include "observe/gpu_incident.h"

#include "base/memory.h"
#include "base/path.h"
#include "base/text.h"
#include "checks/remedies.h"

/* A warning that a failing call has made an error, for the consumers that made the call. */
struct escalation {
    struct finding *finding;
    struct consumer_list consumers;
};
DECLARE_LIST(escalation_list, struct escalation);

struct judgement {
    struct model *model;
    struct map reported; /* struct finding, by the library and what happened */
    struct escalation_list escalations;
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

static void name_variables(const struct incident *incident, struct finding *finding)
{
    const struct string_list *globs =
        knowledge_list(incident->knowledge, LIST_GPU_TUNING_VARIABLES);
    LIST_EACH(const struct pair, pair, &incident->process->consumer->variables.values) {
        if (!text_matches_any(pair->key, globs))
            continue;
        finding_add_name(finding, pair->key);
        finding_add_detail(finding,
                           (struct detail){.why = text_format("%s=%s is set", pair->key,
                                                              text_shell_word(pair->value))});
        finding_extend_remedy(finding, remedy_of((struct action){.kind = ACTION_UNSET_VARIABLE,
                                                                 .variable = pair->key}));
    }
}

static void advise(const struct incident *incident, struct finding *finding, bool is_the_machines)
{
    const struct status_cause *cause = incident->cause;
    if (finding_is(finding, FINDING_PROBE_FAILED))
        name_variables(incident, finding);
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
    bool is_the_machines = is_memory || incident_is_the_drivers(incident);
    struct finding *finding =
        finding_add(incident->model, is_the_machines ? NULL : consumer, id, SEVERITY_ERROR,
                    "%s%s%s", is_the_machines ? "" : text_format("for %s, ", subject_of(consumer)),
                    what, cause ? text_format(": %s", cause->cause) : "");
    if (incident->is_guess)
        finding_assume(finding);
    else
        finding_observe(finding, NULL);
    finding_add_subject(finding, incident->fault->function);
    advise(incident, finding, is_the_machines);
    if (!is_memory)
        finding_add_load(finding, incident->process, incident->object->load);
    return finding;
}

static void escalate(struct judgement *judgement, struct finding *finding,
                     struct consumer *consumer)
{
    LIST_EACH(struct escalation, escalation, &judgement->escalations)
        if (escalation->finding == finding) {
            list_add_once(&escalation->consumers, consumer);
            return;
        }
    struct escalation escalation = {.finding = finding};
    list_add(&escalation.consumers, consumer);
    list_add_copy(&judgement->escalations, &escalation);
}

static void confirm(struct judgement *judgement, const struct incident *incident,
                    struct finding *finding)
{
    struct consumer *consumer = incident->process->consumer;
    if (incident->is_guess)
        return;
    finding_observe(finding, what_happened(incident));
    /* Nothing at all runs where the driver fails. */
    if (incident_is_the_drivers(incident) && !finding->consumer)
        finding->severity = SEVERITY_ERROR;
    else if (finding->severity != SEVERITY_ERROR && incident_is_typical(incident) &&
             !consumer_is_unused(consumer))
        escalate(judgement, finding, consumer);
}

static void judge(struct judgement *judgement, const struct incident *incident)
{
    struct consumer *consumer = incident->process->consumer;
    const char *key =
        text_format("%s %s", file_identity(incident->object->file), what_happened(incident));
    struct finding *finding = map_get(&judgement->reported, key);
    struct finding *known = incident_explanation(incident);
    if (known && known != finding) {
        confirm(judgement, incident, known);
        return;
    }
    if (load_probe_reported_it(incident) || (finding && finding_bears_on(finding, consumer)))
        return;
    struct finding *background = incident_background(incident);
    if (background) {
        if (!background->effects.count)
            finding_set_cause(incident->model, report(incident), background);
        return;
    }
    if (incident->is_guess) {
        key = text_format("assumed %s", key);
        finding = map_get(&judgement->reported, key);
    }
    if (!finding) {
        finding = report(incident);
        map_put(&judgement->reported, key, finding);
    }
    list_add_once(&finding->affected, consumer);
}

/* Which libraries a plain package preloads is a guess, unless the calls ran in its own process. */
static bool rests_on_guess(const struct gpu_probe *gpu, const struct process *process)
{
    return process->consumer->kind == CONSUMER_PACKAGE && !gpu->is_in_place;
}

/* Later faults may only follow from the first that the consumer meets. */
static void judge_first_fault(struct judgement *judgement, const struct gpu_probe *gpu,
                              const struct process *process)
{
    struct model *model = judgement->model;
    LIST_EACH(const struct gpu_attempt, attempt, &gpu->attempts)
        LIST_EACH(const struct fault, fault, &attempt->faults) {
            struct incident incident = {model, model->inventory->knowledge, process, attempt,
                                        fault};
            incident.object = owner_of(&incident, fault->function);
            if (!incident.object || !incident.object->load)
                break;
            incident.status = status_name(&incident);
            incident.cause = cause_of(&incident);
            incident.is_guess = rests_on_guess(gpu, process) && !incident_is_the_drivers(&incident);
            judge(judgement, &incident);
            return;
        }
}

static bool was_tried_in_place(const struct gpu_probe_list *gpus, const struct consumer *consumer)
{
    LIST_EACH(const struct gpu_probe, gpu, gpus)
        if (gpu->is_in_place && gpu->probe.process->consumer == consumer && gpu->attempts.count > 1)
            return true;
    return false;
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
    struct judgement judgement = {.model = model};
    LIST_EACH(const struct gpu_probe, gpu, gpus)
        LIST_EACH(const struct probe, user, &gpu->users)
            contradict_doubts(model, gpu, user->process->consumer);
    LIST_EACH(const struct gpu_probe, gpu, gpus)
        LIST_EACH(const struct probe, user, &gpu->users)
            if (!rests_on_guess(gpu, user->process))
                judge_first_fault(&judgement, gpu, user->process);
    LIST_EACH(const struct gpu_probe, gpu, gpus)
        LIST_EACH(const struct probe, user, &gpu->users)
            if (rests_on_guess(gpu, user->process) &&
                !was_tried_in_place(gpus, user->process->consumer))
                judge_first_fault(&judgement, gpu, user->process);
    LIST_EACH(const struct escalation, escalation, &judgement.escalations) {
        escalation->finding->severity = SEVERITY_ERROR;
        if (escalation->finding->affected.count)
            escalation->finding->affected = escalation->consumers;
    }
    gpu_report_occupied(model, gpus);
}
