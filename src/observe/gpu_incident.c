#include "observe/gpu_incident.h"

#include "base/path.h"
#include "base/text.h"

bool incident_is_the_drivers(const struct incident *incident)
{
    return incident->object->library->library->driver;
}

/* What the load asks for, if that is the failing library or a part that the probe's calls use. */
static const struct library *part_involved(const struct incident *incident, const char *name)
{
    const struct knowledge *knowledge = incident->knowledge;
    const struct library *library = knowledge_library_of_file(knowledge, path_name(name));
    if (!library || knowledge_front(knowledge, library) != incident->object->library->library ||
        list_has_text(knowledge_list(knowledge, LIST_PARTS_NEVER_CALLED), library->record.name))
        return NULL;
    return library;
}

static bool is_involved(const struct incident *incident, const struct load *load)
{
    return part_involved(incident, load->name) ||
           (load->request->name && part_involved(incident, load->request->name));
}

static bool names_the_library(const struct incident *incident, const struct finding *finding)
{
    LIST_EACH(const struct load, load, &finding->loads)
        if (is_involved(incident, load))
            return true;
    return finding_has_path(finding, incident->object->file->path);
}

/* A file that is sound, though old or not the intended one, makes no call fail. */
static bool names_an_unsound_part(const struct incident *incident, const struct finding *finding)
{
    LIST_EACH(const struct load, load, &finding->loads) {
        const struct object *object = load->object;
        if (!is_involved(incident, load))
            continue;
        if (!object || (object->library && object->library->is_stub))
            return true;
        if (finding_is(finding, FINDING_FAMILY_SPLIT) && object != incident->object)
            return true;
        if (load->request->failed && finding->severity == SEVERITY_ERROR)
            return true;
    }
    return false;
}

static bool has_subject(const struct finding *finding, const struct string_list *globs)
{
    LIST_EACH(const char, subject, &finding->subjects)
        if (text_matches_any(subject, globs))
            return true;
    return false;
}

static bool fits_the_status(const struct incident *incident, const struct finding *finding)
{
    const struct status_cause *cause = incident->cause;
    if (!finding_is(finding, cause->id) && !list_has_text(&cause->explained_by, finding->id))
        return false;
    if (finding_is(finding, FINDING_FAMILY_SPLIT))
        return names_an_unsound_part(incident, finding);
    if (has_subject(finding, &cause->about) || names_the_library(incident, finding))
        return true;
    if (finding->loads.count)
        return false;
    /* One id covers several faults of the machine, most of which a warning leaves harmless. */
    if (!finding->consumer)
        return finding->severity == SEVERITY_ERROR || finding_is(finding, FINDING_KERNELS_DISABLED);
    return finding_is(finding, cause->id);
}

static bool explains(const struct incident *incident, const struct finding *finding)
{
    const struct status_cause *cause = incident->cause;
    if (finding->severity == SEVERITY_INFO || finding_is(finding, FINDING_PROBE_FAILED) ||
        !finding_bears_on(finding, incident->process->consumer))
        return false;
    if (cause && fits_the_status(incident, finding))
        return true;
    if (cause && !text_equal(cause->id, FINDING_PROBE_FAILED))
        return false;
    /* The libraries answer a kernel that will not load with statuses that say nothing. */
    if (finding_is(finding, FINDING_KERNELS_DISABLED))
        return !cause && incident->fault->kind == FAULT_STATUS &&
               !incident_is_the_drivers(incident);
    return names_an_unsound_part(incident, finding);
}

struct finding *incident_explanation(const struct incident *incident)
{
    struct finding *best =
        finding_for_error(incident->model, incident->process->consumer, incident->fault->text);
    LIST_EACH(struct finding, finding, &incident->model->findings)
        if (explains(incident, finding) && (!best || finding->severity < best->severity))
            best = finding;
    return best;
}

struct finding *incident_background(const struct incident *incident)
{
    const struct string_list *ids =
        knowledge_list(incident->knowledge, LIST_FINDINGS_THAT_STOP_LIBRARIES);
    LIST_EACH(struct finding, finding, &incident->model->findings) {
        if (finding->severity != SEVERITY_ERROR || finding_is(finding, FINDING_PROBE_FAILED) ||
            !finding_bears_on(finding, incident->process->consumer))
            continue;
        if (names_the_library(incident, finding) ||
            (list_has_text(ids, finding->id) && !incident_is_the_drivers(incident)))
            return finding;
    }
    return NULL;
}

static bool does_without_convolution_parts(const struct incident *incident,
                                           const struct consumer *consumer)
{
    if (!consumer || !consumer->framework)
        return false;
    LIST_EACH(const char, part, knowledge_list(incident->knowledge, LIST_CUDNN_CONVOLUTION_PARTS))
        if (list_has_text(&consumer->framework->rarely_uses, part) &&
            process_find(incident->process, knowledge_library(incident->knowledge, part)))
            return true;
    return false;
}

/* The probe convolves through cuDNN's older interface. The graph interface needs fewer parts. */
bool incident_is_typical(const struct incident *incident)
{
    const struct consumer *consumer = incident->process->consumer;
    const char *function = incident->fault->function;
    if (!text_starts(function, "cudnn") || text_equal(function, "cudnnCreate"))
        return true;
    return !does_without_convolution_parts(incident, consumer) &&
           !does_without_convolution_parts(incident, consumer->host);
}
