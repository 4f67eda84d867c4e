/* The listed bad combinations, and the ways out that are known for a framework. */
#include "checks/checks.h"

#include "base/memory.h"
#include "base/text.h"

static struct list visible_gpus(const struct examination *exam)
{
    return host_visible_gpus(exam->model->host, &exam->consumer->variables);
}

static struct list matching_gpus(const struct examination *exam, const struct known_issue *issue)
{
    struct list gpus = visible_gpus(exam), matching = {0};
    LIST_EACH(const struct gpu, gpu, &gpus)
        if (range_admits(issue->gpu, gpu->compute_capability) &&
            (!issue->gpu_names.count ||
             (gpu->name && text_matches_any(gpu->name, &issue->gpu_names))))
            list_add(&matching, gpu);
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

static bool libraries_match(const struct examination *exam, const struct known_issue *issue)
{
    LIST_EACH(const struct pair, pair, &issue->libraries) {
        const struct object *object =
            image_reporter(exam->image, knowledge_library(exam->knowledge, pair->key));
        if (!object || !list_has(&exam->objects, object) ||
            !range_admits(pair->value, object->library->version))
            return false;
    }
    return true;
}

static bool issue_applies(const struct examination *exam, const struct known_issue *issue)
{
    const struct consumer *consumer = exam->consumer;
    size_t least_gpus =
        issue->least_gpus ? issue->least_gpus : issue->gpu || issue->gpu_names.count;
    return !consumer->cpu_only &&
           (!issue->consumer || text_equal(issue->consumer, consumer->name)) &&
           range_admits(issue->versions, consumer->number) &&
           range_admits(issue->cuda, image_cuda(exam->image)) &&
           range_admits(issue->driver, profile_of(exam->model, exam->image).driver) &&
           matching_gpus(exam, issue).count >= least_gpus && libraries_match(exam, issue) &&
           !is_worked_around(consumer, issue);
}

static struct finding *told_as(const struct examination *exam, const char *id)
{
    LIST_EACH(struct finding, finding, &exam->model->findings)
        if (finding->consumer == exam->consumer && text_equal(finding->id, id))
            return finding;
    return NULL;
}

/* As with device code: of the machine's GPUs one will do, unless the issue counts them itself. */
static enum severity severity_of(const struct examination *exam, const struct known_issue *issue)
{
    bool has_another_gpu = !issue->least_gpus && !exam->model->host->gpus_given &&
                           matching_gpus(exam, issue).count < visible_gpus(exam).count;
    return issue->record.unverified || has_another_gpu ? MAX_OF(issue->severity, SEVERITY_WARNING)
                                                       : issue->severity;
}

static void report_issue(struct examination *exam, const struct known_issue *issue)
{
    const struct host *host = exam->model->host;
    enum severity severity = severity_of(exam, issue);
    struct finding *told = issue->id ? told_as(exam, issue->id) : NULL;
    if (told && told->severity <= severity)
        return;
    if (told)
        list_remove(&exam->model->findings, told);
    struct list gpus = matching_gpus(exam, issue);
    bool names_gpu = issue->id && issue->gpu;
    struct finding *finding = finding_add(
        exam->model, exam->consumer, text_or(issue->id, "known-issue"), severity, "%s%s: %s",
        consumer_label(exam->consumer),
        names_gpu ? text_format(" on %s", gpu_label(host, list_first(&gpus))) : "", issue->message);
    finding->remedy = issue->remedy;
    LIST_EACH(const struct pair, pair, &issue->libraries) {
        struct object *object =
            image_reporter(exam->image, knowledge_library(exam->knowledge, pair->key));
        finding_add_detail(
            finding, (struct detail){object_name(object), object->library->version_text,
                                     object->file->path, load_reason(exam->image, object->load)});
    }
    if (!finding->paths.count)
        finding_add_path(finding, exam->consumer->location);
}

static bool import_supplies(const struct image *image, const struct list *loads)
{
    LIST_EACH(const struct load, load, loads) {
        const struct object *object = map_get(&image->by_name, load->name);
        if (!object || !object->load || object->load->request->stage == STAGE_USE ||
            object->load->request->failed)
            return false;
    }
    return loads->count;
}

/* What a package cannot find is in the process already if a neighbour was imported before it. */
static void weigh_neighbours(struct examination *exam)
{
    struct finding *finding = told_as(exam, "library-unreachable");
    const struct environment *environment = exam->consumer->environment;
    if (!finding || !environment || exam->consumer->host)
        return;
    LIST_EACH(const struct image, image, &exam->model->images) {
        const struct consumer *other = image->consumer;
        if (other == exam->consumer || other->environment != environment || !other->framework ||
            !other->framework->lends.count || !import_supplies(image, &finding->loads))
            continue;
        finding->severity = MAX_OF(finding->severity, SEVERITY_WARNING);
        finding->message =
            text_format("%s, unless %s is imported first", finding->message, other->name);
        return;
    }
}

/* A framework may have a way out of its own, as the fact remedy_ID. */
static void add_own_remedies(struct examination *exam)
{
    LIST_EACH(struct finding, finding, &exam->model->findings) {
        if (finding->consumer != exam->consumer)
            continue;
        const char *own = pairs_get(&exam->consumer->facts, text_format("remedy_%s", finding->id));
        if (own)
            finding->remedy =
                finding->remedy ? text_format("%s; or %s", finding->remedy, own) : own;
    }
}

void check_known_issues(struct examination *exam)
{
    LIST_EACH(const struct known_issue, issue, &exam->knowledge->issues)
        if (issue_applies(exam, issue))
            report_issue(exam, issue);
    weigh_neighbours(exam);
    add_own_remedies(exam);
}
