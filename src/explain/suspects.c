/* Which findings of a scan would print a line of the log. */
#include "explain/diagnosis.h"

#include "base/memory.h"
#include "base/path.h"
#include "base/text.h"

#include <string.h>

struct suspect {
    const struct finding *finding;
    bool is_exact; /* it names the very library or symbol of the line */
    bool is_named; /* the log names its consumer */
    size_t place;  /* of its id in the signature */
};
DECLARE_LIST(suspect_list, struct suspect);

bool could_be_author(const struct log_analysis *analysis, const struct log_match *match,
                     const struct consumer *consumer)
{
    const char *author = match->signature->consumer;
    if (author)
        return text_equal(author, consumer->name);
    return !analysis->frameworks.count || log_analysis_mentions(analysis, consumer->name);
}

/* The names of all the files that a finding is about. */
static struct string_list names_in(const struct finding *finding)
{
    struct string_list names = {0};
    LIST_EACH(const char, path, &finding->paths)
        list_add(&names, path_name(path));
    LIST_EACH(const struct detail, detail, &finding->details)
        if (detail->name)
            list_add(&names, detail->name);
    LIST_EACH(const struct load, load, &finding->loads) {
        list_add(&names, path_name(load->name));
        /* JAX reports the library that it opened, not the dependency that failed. */
        if (load->request->name)
            list_add(&names, path_name(load->request->name));
    }
    return names;
}

static const struct library *subject_of_log_match(const struct knowledge *knowledge,
                                                  const struct log_match *match)
{
    const struct library *library = knowledge_library_of_file(knowledge, match->span.library);
    if (!library && match->span.symbol)
        library = knowledge_library_of_symbol(knowledge, match->span.symbol);
    if (!library)
        library = knowledge_library(knowledge, match->signature->library);
    return library ? knowledge_front(knowledge, library) : NULL;
}

static bool same_series(const char *left, const char *right)
{
    return text_equal(soname_stem(left), soname_stem(right)) &&
           version_agrees(version_cut(soname_version(left), 1), soname_version(right));
}

static bool has_name(const struct finding *finding, const char *name)
{
    return name &&
           (list_has_text(&finding->names, name) || list_has_text(&finding->subjects, name));
}

static bool is_exact(const struct log_match *match, const struct finding *finding)
{
    struct string_list names = names_in(finding);
    LIST_EACH(const char, name, &names)
        if (match->span.library && same_series(match->span.library, name))
            return true;
    return has_name(finding, match->span.symbol) || has_name(finding, match->signature->workaround);
}

static bool needs_one_of(const struct finding *finding, const struct knowledge *knowledge,
                         const struct library *subject)
{
    LIST_EACH(const struct load, load, &finding->loads)
        if (load->requester->library &&
            knowledge_front(knowledge, load->requester->library->library) == subject)
            return true;
    return false;
}

/* A fault of one library does not explain a line about another. One of the driver or the whole
 * build may explain any line but the failed load of some other library. */
static bool fits_subject(const struct knowledge *knowledge, const struct log_match *match,
                         const struct finding *finding)
{
    const struct library *subject = subject_of_log_match(knowledge, match);
    const char *wanted = match->span.library;
    struct string_list names = names_in(finding);
    bool is_about_others = finding_is(finding, FINDING_KNOWN_ISSUE) || finding->loads.count;
    if (!subject)
        return !wanted && !finding_is(finding, FINDING_KNOWN_ISSUE);
    if ((!wanted || subject->driver) &&
        text_matches_any(finding->id, knowledge_list(knowledge, LIST_FAULTS_OF_EVERY_LIBRARY)))
        return true;
    LIST_EACH(const char, name, &names) {
        const struct library *library = knowledge_library_of_file(knowledge, name);
        if (library && knowledge_front(knowledge, library) == subject &&
            (!wanted || subject->driver ||
             version_agrees(version_cut(soname_version(wanted), 1), soname_version(name))))
            return true;
        if (library && library->driver && (!wanted || subject->driver))
            return true;
        is_about_others = is_about_others || library;
    }
    if (wanted)
        return false;
    return !is_about_others || needs_one_of(finding, knowledge, subject) ||
           has_name(finding, subject->record.name);
}

static bool fits_author(const struct log_analysis *analysis, const struct log_match *match,
                        const struct suspect *suspect)
{
    const struct consumer *consumer = suspect->finding->consumer;
    if (!consumer || could_be_author(analysis, match, consumer))
        return true;
    LIST_EACH(const struct consumer, affected, &suspect->finding->affected)
        if (could_be_author(analysis, match, affected))
            return true;
    /* A traceback need not name the package whose library failed. */
    return suspect->is_exact && !finding_is(suspect->finding, FINDING_KNOWN_ISSUE);
}

static size_t place_of(const struct signature *signature, const char *id)
{
    size_t place = 0;
    while (place < signature->findings.count && !text_equal(signature->findings.items[place], id))
        place++;
    return place;
}

/* Most of what is only worth knowing, such as an absent optional library, causes no failure. */
static bool is_grave_enough(const struct suspect *suspect)
{
    const struct finding *finding = suspect->finding;
    return finding->severity != SEVERITY_INFO || suspect->is_exact ||
           (!finding->loads.count && !text_starts(finding->id, "library-") &&
            !finding_is(finding, FINDING_KNOWN_ISSUE));
}

static int compare_suspects(const void *left_item, const void *right_item)
{
    const struct suspect *left = left_item, *right = right_item;
    if (left->is_named != right->is_named)
        return right->is_named - left->is_named;
    if (left->finding->severity != right->finding->severity)
        return (int)left->finding->severity - (int)right->finding->severity;
    if (left->is_exact != right->is_exact)
        return right->is_exact - left->is_exact;
    return (int)left->place - (int)right->place;
}

struct finding_list suspects_of(const struct log_analysis *analysis, const struct log_match *match,
                                const struct model *model)
{
    struct suspect_list suspects = {0};
    struct finding_list findings = {0};
    LIST_EACH(const struct finding, finding, &model->findings) {
        struct suspect suspect = {.finding = finding,
                                  .place = place_of(match->signature, finding->id)};
        if (finding->ignored || suspect.place == match->signature->findings.count)
            continue;
        suspect.is_exact = is_exact(match, finding);
        suspect.is_named =
            !finding->consumer || could_be_author(analysis, match, finding->consumer);
        if (is_grave_enough(&suspect) && fits_author(analysis, match, &suspect) &&
            (suspect.is_exact || fits_subject(model->inventory->knowledge, match, finding)))
            list_add_copy(&suspects, &suspect);
    }
    list_sort(&suspects, compare_suspects);
    const struct suspect *best = list_first(&suspects);
    LIST_EACH(const struct suspect, suspect, &suspects)
        if (suspect->is_named == best->is_named && (suspect->finding->severity != SEVERITY_INFO ||
                                                    best->finding->severity == SEVERITY_INFO))
            list_add(&findings, suspect->finding);
    return findings;
}
