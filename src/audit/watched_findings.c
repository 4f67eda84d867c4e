#include "audit/watched_findings.h"

#include "base/memory.h"
#include "base/path.h"
#include "base/text.h"

static const struct watched_view *view_of(const struct watched_view_list *views,
                                          const struct finding *finding)
{
    LIST_EACH(const struct watched_view, view, views)
        if (finding_concerns(finding, view->process->consumer))
            return view;
    return NULL;
}

static bool is_about_request(const struct finding *finding, const struct request *request)
{
    LIST_EACH(const struct load, load, &finding->loads)
        if (load->request == request)
            return true;
    return false;
}

static bool is_listed(const struct model *model, const struct finding *finding, enum list_name name)
{
    return list_has_text(knowledge_list(model->inventory->knowledge, name), finding->id);
}

static bool is_about_driver(const struct model *model, const struct finding *finding)
{
    const struct load *load = list_first(&finding->loads);
    const struct library *library =
        load ? knowledge_library_of_file(model->inventory->knowledge, path_name(load->name)) : NULL;
    return (library && library->driver) || finding_is(finding, FINDING_DRIVER_MISSING);
}

static void soften(struct finding *finding, enum severity gravest)
{
    finding->severity = MAX_OF(finding->severity, gravest);
}

static const char *note_for(const struct watched_view *view, const struct finding *finding)
{
    unsigned pid = view->watched->running.pid;
    if (!view->fatal || !is_about_request(finding, view->fatal))
        return text_format("process %u loaded these files", pid);
    if (!view->watched->has_started)
        return text_format("process %u could not start", pid);
    return text_format("process %u got no further than this, and the command failed", pid);
}

/* Each framework of a process may bring its own CUDA. */
static bool is_one_of_several(const struct watched_view_list *views,
                              const struct watched_view *view)
{
    LIST_EACH(const struct watched_view, other, views)
        if (other != view && other->watched == view->watched)
            return true;
    return false;
}

/* A command that succeeds is not broken, though without a sound driver it has lost the GPU. */
static void judge_seen(const struct model *model, const struct watched_command *command,
                       const struct watched_view *view, struct finding *finding)
{
    finding_observe(finding, note_for(view, finding));
    if (!command->failed && !is_about_driver(model, finding))
        soften(finding, SEVERITY_WARNING);
}

/* The checks tell of an add-on's wrong build in place of the load that fails over it. */
static bool accounts_for_failure(const struct watched_view *view, const struct finding *finding)
{
    return view->fatal && finding_is(finding, FINDING_COMPANION_MISMATCH);
}

/* Returns whether a finding that no load shows is worth telling. */
static bool judge_predicted(const struct model *model, const struct watched_command *command,
                            struct finding *finding)
{
    if (finding->severity != SEVERITY_ERROR)
        return false;
    bool stops_gpu = is_listed(model, finding, LIST_FINDINGS_THAT_STOP_CUDA) ||
                     is_listed(model, finding, LIST_FINDINGS_THAT_STOP_LIBRARIES) ||
                     is_about_driver(model, finding);
    /* Hiding the GPUs is how a job is kept on the CPU. */
    if (finding_is(finding, FINDING_GPU_HIDDEN))
        stops_gpu = false;
    if (!command->failed || !stops_gpu)
        soften(finding, SEVERITY_WARNING);
    return command->failed || stops_gpu;
}

/* Where there is no GPU, the checks hold a missing driver against nobody. */
static void name_missing_driver(struct model *model, const struct watched_view *view)
{
    if (!view->fatal || !view->fatal->lacks_driver || view->fatal->failed)
        return;
    LIST_EACH(const struct finding, finding, &model->findings)
        if (is_about_driver(model, finding) && finding_concerns(finding, view->process->consumer))
            return;
    struct load *load = NULL;
    LIST_EACH(struct load, other, &view->fatal->loads)
        if (!load && other->failure == FAILURE_NOT_FOUND)
            load = other;
    if (!load)
        return;
    const struct consumer *consumer = view->process->consumer;
    struct finding *finding = finding_add(model, consumer, FINDING_DRIVER_MISSING, SEVERITY_WARNING,
                                          "%s did not find the NVIDIA driver's %s", consumer->name,
                                          path_name(load->name));
    if (view->fatal->need == NEED_REQUIRED)
        finding->severity = SEVERITY_ERROR;
    finding_add_load(finding, view->process, load);
    finding_add_remedy(finding,
                       remedy_by_hand("run it on a machine with an NVIDIA GPU and its driver"));
}

/* The frameworks of one process, and the workers of one job, meet the same cause. */
static const char *cause_of(const struct finding *finding)
{
    const struct load *load = list_first(&finding->loads);
    const char *what = text_join(&finding->paths, "\n");
    if (load && load->file)
        what = load->file->path;
    else if (load)
        what = load->name;
    return text_format("%s\n%s\n%s", finding->id, what, text_join(&finding->subjects, "\n"));
}

static void tell_once(struct model *model)
{
    struct finding_list kept = {0};
    struct map by_cause = {0};
    findings_sort(model);
    LIST_EACH(struct finding, finding, &model->findings) {
        struct finding *first = map_get(&by_cause, cause_of(finding));
        if (!first) {
            map_put(&by_cause, cause_of(finding), finding);
            list_add(&kept, finding);
        } else if (finding->consumer && finding->severity == first->severity) {
            list_add_once(&first->affected, finding->consumer);
        }
    }
    model->findings = kept;
}

void watched_reconcile(struct model *model, const struct watched_command *command,
                       const struct watched_view_list *views)
{
    struct finding_list kept = {0};
    LIST_EACH(const struct watched_view, view, views)
        name_missing_driver(model, view);
    LIST_EACH(struct finding, finding, &model->findings) {
        const struct watched_view *view = view_of(views, finding);
        if (!view ||
            (finding_is(finding, FINDING_CUDA_MAJOR_MIXED) && is_one_of_several(views, view)))
            continue;
        if (replay_confirms(model->inventory->tree, &view->watched->running.loads, finding))
            judge_seen(model, command, view, finding);
        else if (!accounts_for_failure(view, finding) && !judge_predicted(model, command, finding))
            continue;
        list_add(&kept, finding);
    }
    model->findings = kept;
    tell_once(model);
}
