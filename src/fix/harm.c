#include "fix/harm.h"

#include "base/text.h"

struct harm harm_to_verdicts(const struct comparison *comparison)
{
    LIST_EACH(const struct verdict_change, change, &comparison->verdicts) {
        const struct consumer_verdict *before = change->before, *after = change->after;
        if (before && after && after->verdict > before->verdict)
            return (struct harm){text_format("%s in %s would go from %s to %s", before->name,
                                             before->location, verdict_names[before->verdict],
                                             verdict_names[after->verdict])};
    }
    return (struct harm){0};
}

static bool replaces_graver(const struct comparison *comparison, const struct finding *finding)
{
    LIST_EACH(const struct finding, old, &comparison->eased_findings) {
        bool has_same_consumer = text_equal(old->consumer_name, finding->consumer_name) &&
                                 text_equal(old->environment, finding->environment);
        if (old->severity < finding->severity && (!finding->consumer_name || has_same_consumer))
            return true;
    }
    return false;
}

/* A new link can leave the cache stale, or make the scan discover a consumer whose faults were
 * already there. Neither counts as harm. */
static bool is_harmless(const struct comparison *comparison, const struct finding *finding)
{
    if (finding->severity == SEVERITY_INFO)
        return true;
    if (!finding->consumer_name)
        return finding_is(finding, FINDING_CACHE_STALE);
    LIST_EACH(const struct verdict_change, change, &comparison->verdicts)
        if (!change->before && text_equal(change->after->name, finding->consumer_name) &&
            text_equal(change->after->location, finding->environment))
            return true;
    return false;
}

struct harm harm_of_any_kind(const struct comparison *comparison)
{
    struct harm harm = harm_to_verdicts(comparison);
    LIST_EACH(const struct finding, finding, &comparison->new_findings)
        if (!is_harmless(comparison, finding) && !replaces_graver(comparison, finding))
            return (struct harm){
                text_or(harm.description, text_format("then %s", finding->message)), finding};
    return harm;
}
