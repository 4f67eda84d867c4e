/* The listed bad combinations. */
#include "checks/checks.h"

#include "base/text.h"

static size_t matching_gpus(const struct host *host, const struct known_issue *issue)
{
    size_t count = 0;
    LIST_EACH(const struct gpu, gpu, &host->gpus)
        count += range_admits(issue->gpu, gpu->compute_capability) &&
                 (!issue->gpu_names.count ||
                  (gpu->name && text_matches_any(gpu->name, &issue->gpu_names)));
    return count;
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
           matching_gpus(exam->model->host, issue) >= least_gpus && libraries_match(exam, issue) &&
           !is_worked_around(consumer, issue);
}

static bool is_told(const struct examination *exam, const char *id)
{
    LIST_EACH(const struct finding, finding, &exam->model->findings)
        if (finding->consumer == exam->consumer && text_equal(finding->id, id))
            return true;
    return false;
}

void check_known_issues(struct examination *exam)
{
    LIST_EACH(const struct known_issue, issue, &exam->knowledge->issues) {
        if (!issue_applies(exam, issue) || (issue->id && is_told(exam, issue->id)))
            continue;
        bool is_capped = issue->record.unverified && issue->severity == SEVERITY_ERROR;
        struct finding *finding =
            finding_add(exam->model, exam->consumer, text_or(issue->id, "known-issue"),
                        is_capped ? SEVERITY_WARNING : issue->severity, "%s: %s",
                        consumer_label(exam->consumer), issue->message);
        finding->remedy = issue->remedy;
        LIST_EACH(const struct pair, pair, &issue->libraries) {
            struct object *object =
                image_reporter(exam->image, knowledge_library(exam->knowledge, pair->key));
            finding_add_detail(finding,
                               (struct detail){object_name(object), object->library->version_text,
                                               object->file->path,
                                               load_reason(exam->image, object->load)});
        }
    }
}
