#include "finding/compare.h"

#include "base/memory.h"
#include "base/text.h"

const char *const verdict_names[] = {"ok", "unknown", "warning", "broken"};

/* Stands in for the subjects where a report has none. Those reports cut their details short, except
 * for the names that could not be loaded. */
static struct string_list subjects_from_details(const struct finding *finding)
{
    struct string_list subjects = {0};
    bool has_every_name = finding_is(finding, FINDING_LIBRARY_MISSING) ||
                          finding_is(finding, FINDING_LIBRARY_UNREACHABLE);
    LIST_EACH(const struct detail, detail, &finding->details)
        if (detail->name && (has_every_name || !subjects.count))
            list_add(&subjects, subject_of_name(detail->name));
    if (!subjects.count)
        list_add(&subjects, subject_of_name(text_or(list_first(&finding->paths), "-")));
    return subjects;
}

/* One key for each subject. */
static struct string_list fault_keys(const struct finding *finding, bool lacks_subjects)
{
    struct string_list subjects =
        lacks_subjects ? subjects_from_details(finding) : finding->subjects;
    struct string_list keys = {0};
    LIST_EACH(const char, subject, &subjects)
        list_add(&keys,
                 text_format("%s\n%s\n%s\n%s", finding->id, text_or(finding->consumer_name, ""),
                             text_or(finding->environment, ""), subject));
    return keys;
}

const char *finding_compare_key(const struct finding *finding, bool lacks_subjects)
{
    if (!lacks_subjects)
        return finding->key;
    struct string_list keys = fault_keys(finding, true);
    return text_join(&keys, "\n");
}

/* From each fault's key to the gravest finding that has it. */
static struct map index_faults(const struct audit_summary *summary, bool lacks_subjects)
{
    struct map index = {0};
    LIST_EACH(const struct finding, finding, &summary->findings) {
        struct string_list keys = fault_keys(finding, lacks_subjects);
        LIST_EACH(const char, key, &keys) {
            const struct finding *known = map_get(&index, key);
            if (!known || finding->severity < known->severity)
                map_put(&index, key, finding);
        }
    }
    return index;
}

/* How many of the faults the index has at that severity or a graver one. */
static size_t count_present(const struct map *index, const struct string_list *keys,
                            enum severity severity)
{
    size_t count = 0;
    LIST_EACH(const char, key, keys) {
        const struct finding *other = map_get(index, key);
        count += other && other->severity <= severity;
    }
    return count;
}

static void compare_findings(struct comparison *comparison, const struct audit_summary *before,
                             const struct audit_summary *after)
{
    bool lacks_subjects = before->lacks_subjects || after->lacks_subjects;
    struct map earlier = index_faults(before, lacks_subjects),
               later = index_faults(after, lacks_subjects);
    LIST_EACH(const struct finding, finding, &after->findings) {
        struct string_list keys = fault_keys(finding, lacks_subjects);
        bool is_new =
            !finding->ignored && count_present(&earlier, &keys, finding->severity) < keys.count;
        list_add(is_new ? &comparison->new_findings : &comparison->kept_findings, finding);
    }
    LIST_EACH(const struct finding, finding, &before->findings) {
        struct string_list keys = fault_keys(finding, lacks_subjects);
        if (count_present(&later, &keys, finding->severity) < keys.count)
            list_add(&comparison->eased_findings, finding);
        if (!finding->ignored &&
            !count_present(&later, &keys, MAX_OF(finding->severity, SEVERITY_WARNING)))
            list_add(&comparison->gone_findings, finding);
    }
}

static const char *consumer_key(const struct consumer_verdict *consumer)
{
    return text_format("%s\n%s\n%s", consumer->location, consumer->name,
                       text_or(consumer->python, ""));
}

/* Consumers with one key are paired in their order. */
static void compare_verdicts(struct comparison *comparison, const struct audit_summary *before,
                             const struct audit_summary *after)
{
    struct map unpaired = {0};
    LIST_EACH(const struct consumer_verdict, consumer, &before->consumers) {
        const char *key = consumer_key(consumer);
        struct consumer_verdict_list *alike = map_get(&unpaired, key);
        if (!alike)
            map_put(&unpaired, key, alike = NEW(struct consumer_verdict_list));
        list_add(alike, consumer);
    }
    LIST_EACH(const struct consumer_verdict, consumer, &after->consumers) {
        struct consumer_verdict_list *alike = map_get(&unpaired, consumer_key(consumer));
        struct verdict_change change = {alike ? list_first(alike) : NULL, consumer};
        if (change.before)
            list_remove(alike, change.before);
        list_add_copy(&comparison->verdicts, &change);
    }
    LIST_EACH(const struct consumer_verdict, consumer, &before->consumers) {
        const struct consumer_verdict_list *alike = map_get(&unpaired, consumer_key(consumer));
        struct verdict_change change = {consumer, NULL};
        if (list_has(alike, consumer))
            list_add_copy(&comparison->verdicts, &change);
    }
}

struct comparison audits_compare(const struct audit_summary *before,
                                 const struct audit_summary *after)
{
    struct comparison comparison = {0};
    compare_verdicts(&comparison, before, after);
    compare_findings(&comparison, before, after);
    return comparison;
}

const char *verdict_change_name(const struct verdict_change *change)
{
    if (!change->before)
        return "added";
    if (!change->after)
        return "removed";
    enum verdict before = change->before->verdict, after = change->after->verdict;
    if (before == after)
        return "none";
    if (after == VERDICT_BROKEN)
        return "breaks";
    if (before == VERDICT_BROKEN)
        return "heals";
    return after > before ? "worsens" : "improves";
}

struct audit_summary audit_summary_copy(const struct audit_summary *summary)
{
    struct audit_summary copy = {.lacks_subjects = summary->lacks_subjects};
    LIST_EACH(const struct consumer_verdict, consumer, &summary->consumers) {
        struct consumer_verdict own = *consumer;
        const char **texts[] = {&own.name, &own.location, &own.label, &own.python, &own.reason};
        for (size_t i = 0; i < COUNT_OF(texts); i++)
            *texts[i] = text_copy_or_null(*texts[i]);
        list_add_copy(&copy.consumers, &own);
    }
    LIST_EACH(const struct finding, finding, &summary->findings)
        list_add(&copy.findings, finding_copy(finding));
    return copy;
}

bool comparison_was_broken(const struct comparison *comparison, const char *name,
                           const char *location)
{
    LIST_EACH(const struct verdict_change, change, &comparison->verdicts)
        if (change->after && text_equal(change->after->name, name) &&
            text_equal(change->after->location, location))
            return !change->before || change->before->verdict == VERDICT_BROKEN;
    return false;
}
