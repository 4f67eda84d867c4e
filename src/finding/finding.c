#include "finding/finding.h"

#include "base/memory.h"
#include "base/text.h"

const char *const live_names[] = {"not-run", "confirmed", "contradicted"};
const char *const evidence_names[] = {"proved", "observed", "assumed"};

bool finding_is(const struct finding *finding, const char *id)
{
    return text_equal(finding->id, id);
}

bool finding_has_path(const struct finding *finding, const char *path)
{
    return map_get(&finding->path_set, path) != NULL;
}

bool finding_concerns(const struct finding *finding, const struct consumer *consumer)
{
    return finding->consumer == consumer || list_has(&finding->affected, consumer);
}

void finding_add_subject(struct finding *finding, const char *subject)
{
    if (subject)
        list_add_text_once(&finding->subjects, subject);
}

void finding_add_name(struct finding *finding, const char *name)
{
    if (name)
        list_add_text_once(&finding->names, name);
}

void finding_add_path(struct finding *finding, const char *path)
{
    if (!path || finding_has_path(finding, path))
        return;
    map_put(&finding->path_set, path, path);
    list_add(&finding->paths, path);
}

void finding_add_remedy(struct finding *finding, struct remedy *remedy)
{
    if (!remedy)
        return;
    LIST_EACH(const struct remedy, other, &finding->remedies)
        if (remedy_equal(other, remedy))
            return;
    list_add(&finding->remedies, remedy);
}

void finding_add_best_remedy(struct finding *finding, struct remedy *remedy)
{
    struct remedy_list others = finding->remedies;
    finding->remedies = (struct remedy_list){0};
    finding_add_remedy(finding, remedy);
    LIST_EACH(struct remedy, other, &others)
        finding_add_remedy(finding, other);
}

void finding_extend_remedy(struct finding *finding, struct remedy *steps)
{
    if (finding->remedies.count)
        remedy_merge(list_first(&finding->remedies), steps);
    else
        list_add(&finding->remedies, steps);
}

void finding_add_detail(struct finding *finding, struct detail detail)
{
    list_add_copy(&finding->details, &detail);
    finding_add_path(finding, detail.path);
}

void finding_assume(struct finding *finding)
{
    finding->evidence = EVIDENCE_ASSUMED;
    finding->severity = MAX_OF(finding->severity, SEVERITY_WARNING);
}

void finding_observe(struct finding *finding, const char *note)
{
    finding->evidence = EVIDENCE_OBSERVED;
    finding->live = LIVE_CONFIRMED;
    finding->live_note = note;
}

struct finding *finding_copy(const struct finding *finding)
{
    struct finding *copy = NEW(struct finding);
    *copy = (struct finding){
        .id = text_copy(finding->id),
        .severity = finding->severity,
        .evidence = finding->evidence,
        .consumer_name = text_copy_or_null(finding->consumer_name),
        .environment = text_copy_or_null(finding->environment),
        .subjects = texts_copy(&finding->subjects),
        .key = text_copy(finding->key),
        .culprit = text_copy_or_null(finding->culprit),
        .shared_key = text_copy_or_null(finding->shared_key),
        .message = text_copy(finding->message),
        .live = finding->live,
        .live_note = text_copy_or_null(finding->live_note),
        .ignored = finding->ignored,
    };
    LIST_EACH(const char, path, &finding->paths)
        finding_add_path(copy, text_copy(path));
    LIST_EACH(const struct detail, detail, &finding->details) {
        struct detail own = {text_copy_or_null(detail->name), text_copy_or_null(detail->version),
                             text_copy_or_null(detail->path), text_copy_or_null(detail->why)};
        list_add_copy(&copy->details, &own);
    }
    LIST_EACH(const struct remedy, remedy, &finding->remedies)
        list_add(&copy->remedies, remedy_copy(remedy));
    LIST_EACH(const struct finding, effect, &finding->effects) {
        list_add(&copy->effects, finding_copy(effect));
        list_last(&copy->effects)->caused_by = copy;
    }
    return copy;
}

struct finding_list findings_at_least(const struct finding_list *findings, int mildest)
{
    struct finding_list chosen = {0};
    LIST_EACH(const struct finding, finding, findings)
        if (!finding->ignored && (int)finding->severity <= mildest)
            list_add(&chosen, finding);
    return chosen;
}
