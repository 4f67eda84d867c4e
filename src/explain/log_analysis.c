#include "explain/log_analysis.h"

#include "base/memory.h"
#include "base/text.h"

#include <string.h>

enum { MOST_MATCHES = 1 << 18, MOST_MATCHES_OF_A_KIND = 16, MOST_PREFIXES = 8 };

const char *log_match_text(const struct log_match *match, const char *form)
{
    if (!form)
        return NULL;
    form = text_replace(form, "{library}", text_or(match->span.library, "a library"));
    return text_replace(form, "{symbol}", text_or(match->span.symbol, "a symbol"));
}

/* An earlier, more specific signature has taken the place or the library, or this one has already
 * said the same. */
static bool is_taken(const struct log_analysis *analysis, const struct signature *signature,
                     const struct log_span *span)
{
    size_t own = 0;
    LIST_EACH(const struct log_match, match, &analysis->matches) {
        const struct log_span *other = &match->span;
        own += match->signature == signature;
        if (span->library && text_equal(span->library, other->library))
            return true;
        if (match->signature == signature ? !span->library
                                          : span->start < other->end && other->start < span->end)
            return true;
    }
    return own >= MOST_MATCHES_OF_A_KIND;
}

static bool is_named(const struct signature *signature, const struct log_span *span)
{
    const char *name = text_or(span->symbol, span->library);
    return !signature->names.count || !name || text_matches_any(name, &signature->names);
}

/* `spoken_for` has every match so far, so that a repeat does not pass to a vaguer signature. */
static bool overlaps_any(const struct map *spoken_for, const struct log_span *span)
{
    return map_get(spoken_for, text_format("<%zu", span->start)) ||
           map_get(spoken_for, text_format(">%zu", span->end));
}

static void add_log_match(struct log_analysis *analysis, const struct signature *signature,
                          const struct log_span *span)
{
    struct log_match *match = NEW(struct log_match);
    *match = (struct log_match){signature, *span, log_text_line(&analysis->log, span->start),
                                log_text_quote(&analysis->log, span->start, span->end)};
    match->meaning = log_match_text(match, signature->meaning);
    list_add(&analysis->matches, match);
    if (signature->role == ROLE_FOREIGN && !analysis->foreign)
        analysis->foreign = match;
}

static void apply(struct log_analysis *analysis, const struct signature *signature,
                  struct map *spoken_for)
{
    struct log_span_list spans = {0};
    LIST_EACH(const char, pattern, &signature->says) {
        struct log_span_list more = log_pattern_find(&analysis->log, pattern, MOST_MATCHES);
        list_add_all(&spans, &more);
    }
    if (!spans.count || log_pattern_any(&analysis->log, &signature->unless) ||
        (signature->with.count && !log_pattern_any(&analysis->log, &signature->with)))
        return;
    LIST_EACH(const struct log_span, span, &spans) {
        if (!is_named(signature, span) || overlaps_any(spoken_for, span))
            continue;
        if (!is_taken(analysis, signature, span))
            add_log_match(analysis, signature, span);
        map_put(spoken_for, text_format("<%zu", span->start), span);
        map_put(spoken_for, text_format(">%zu", span->end), span);
    }
}

static int compare_log_matches(const void *left, const void *right)
{
    return (int)((const struct log_match *)left)->signature->role -
           (int)((const struct log_match *)right)->signature->role;
}

/* A user's own signatures come before the built-in ones. */
static int compare_signatures(const void *left, const void *right)
{
    return text_equal(((const struct record *)left)->file, "knowledge/signatures.yaml") -
           text_equal(((const struct record *)right)->file, "knowledge/signatures.yaml");
}

static void find_prefixes(struct log_analysis *analysis)
{
    const struct log_text *log = &analysis->log;
    struct log_span_list spans = log_pattern_find(log, "/lib/python3", MOST_MATCHES);
    LIST_EACH(const struct log_span, span, &spans) {
        size_t start = span->start;
        while (log->gaps[start] == GAP_NONE && !strchr(":=", log->text[start - 1]))
            start--;
        const char *prefix = log_text_part(log, start, span->start);
        if (*prefix == '/' && analysis->prefixes.count < MOST_PREFIXES &&
            strstr(text_slice(log->text + span->end, strnlen(log->text + span->end, 20)),
                   "/site-packages"))
            list_add_text_once(&analysis->prefixes, prefix);
    }
}

struct log_analysis log_analyse(const struct knowledge *knowledge, const char *text)
{
    struct log_analysis analysis = {.log = log_text_of(text)};
    struct signature_list signatures = {0};
    struct map spoken_for = {0};
    list_add_all(&signatures, &knowledge->signatures);
    list_sort(&signatures, compare_signatures);
    LIST_EACH(const struct signature, signature, &signatures)
        apply(&analysis, signature, &spoken_for);
    list_sort(&analysis.matches, compare_log_matches);
    LIST_EACH(const struct framework, framework, &knowledge->frameworks)
        if (log_analysis_mentions(&analysis, framework->record.name))
            list_add(&analysis.frameworks, framework);
    find_prefixes(&analysis);
    analysis.failed_otherwise =
        !log_analysis_has(&analysis, ROLE_FATAL) &&
        !log_analysis_has(&analysis, ROLE_CONSEQUENCE) &&
        log_pattern_any(&analysis.log, knowledge_list(knowledge, LIST_FAILURE_MARKS));
    return analysis;
}

bool log_analysis_has(const struct log_analysis *analysis, enum line_role role)
{
    LIST_EACH(const struct log_match, match, &analysis->matches)
        if (match->signature->role == role)
            return true;
    return false;
}

bool log_analysis_mentions(const struct log_analysis *analysis, const char *name)
{
    return !strpbrk(name, "*{") && !log_pattern_error(name) &&
           log_pattern_find(&analysis->log, name, 1).count;
}
