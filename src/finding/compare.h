/* The results of an audit without its model, and the one comparison of two of them. */
#pragma once

#include "finding/finding.h"

enum verdict { VERDICT_OK, VERDICT_UNKNOWN, VERDICT_WARNING, VERDICT_BROKEN };
extern const char *const verdict_names[];

struct consumer_verdict {
    const char *name, *location;
    const char *label;  /* with its version */
    const char *python; /* or NULL; one prefix may hold several */
    bool named, ran_live;
    enum verdict verdict;
    const char *reason; /* the message of its gravest finding; NULL if the verdict is ok */
};
DECLARE_LIST(consumer_verdict_list, struct consumer_verdict);

struct audit_summary {
    struct consumer_verdict_list consumers;
    struct finding_list findings; /* settled; the ignored ones too */
    bool lacks_subjects;          /* it was read from a report of release 0.1.0 */
};

/* One side is NULL for a consumer that came or went. */
struct verdict_change {
    const struct consumer_verdict *before, *after;
};
DECLARE_LIST(verdict_change_list, struct verdict_change);

struct comparison {
    struct verdict_change_list
        verdicts; /* of every consumer: those of `after` in order, then the rest */
    /* Each finding of `after` is in one of these two. */
    struct finding_list
        new_findings; /* not ignored, with a subject that is new or has become more severe */
    struct finding_list kept_findings;
    /* These are findings of `before`. */
    struct finding_list eased_findings; /* with a subject that has gone or become less severe */
    struct finding_list gone_findings;  /* not ignored, with no subject left but as info */
};

struct comparison audits_compare(const struct audit_summary *before,
                                 const struct audit_summary *after);
/* Whether the consumer was broken before, or not there. */
bool comparison_was_broken(const struct comparison *comparison, const char *name,
                           const char *location);
/* Equal for findings that the comparison takes as the same. `lacks_subjects` says that one of the
 * summaries does. */
const char *finding_compare_key(const struct finding *finding, bool lacks_subjects);
/* "breaks", "heals", "worsens", "improves", "added", "removed" or "none" */
const char *verdict_change_name(const struct verdict_change *change);
/* With all its strings, into the current arena. */
struct audit_summary audit_summary_copy(const struct audit_summary *summary);
