#include "explain/reading.h"

#include "base/memory.h"
#include "base/text.h"

#include <string.h>

enum { MOST_MATCHES = 1 << 18, MOST_CLUES_OF_A_KIND = 16, MOST_PREFIXES = 8 };

const char *clue_text(const struct clue *clue, const char *form)
{
    if (!form)
        return NULL;
    form = text_replace(form, "{library}", text_or(clue->match.library, "a library"));
    return text_replace(form, "{symbol}", text_or(clue->match.symbol, "a symbol"));
}

/* An earlier, more specific signature has taken the place or the library, or this one has already
 * said the same. */
static bool is_taken(const struct reading *reading, const struct signature *signature,
                     const struct phrase_match *match)
{
    size_t own = 0;
    LIST_EACH(const struct clue, clue, &reading->clues) {
        const struct phrase_match *other = &clue->match;
        own += clue->signature == signature;
        if (match->library && text_equal(match->library, other->library))
            return true;
        if (clue->signature == signature ? !match->library
                                         : match->start < other->end && other->start < match->end)
            return true;
    }
    return own >= MOST_CLUES_OF_A_KIND;
}

static bool is_named(const struct signature *signature, const struct phrase_match *match)
{
    const char *name = text_or(match->symbol, match->library);
    return !signature->names.count || !name || text_matches_any(name, &signature->names);
}

/* `spoken_for` has every match so far, so that a repeat does not pass to a vaguer signature. */
static bool overlaps_any(const struct map *spoken_for, const struct phrase_match *match)
{
    return map_get(spoken_for, text_format("<%zu", match->start)) ||
           map_get(spoken_for, text_format(">%zu", match->end));
}

static void add_clue(struct reading *reading, const struct signature *signature,
                     const struct phrase_match *match)
{
    struct clue *clue = NEW(struct clue);
    *clue = (struct clue){signature, *match, transcript_line(&reading->log, match->start),
                          transcript_quote(&reading->log, match->start, match->end)};
    clue->meaning = clue_text(clue, signature->meaning);
    list_add(&reading->clues, clue);
    if (signature->role == ROLE_FOREIGN && !reading->foreign)
        reading->foreign = clue;
}

static void apply(struct reading *reading, const struct signature *signature,
                  struct map *spoken_for)
{
    struct list matches = {0};
    LIST_EACH(const char, phrase, &signature->says) {
        struct list more = phrase_find(&reading->log, phrase, MOST_MATCHES);
        list_add_all(&matches, &more);
    }
    if (!matches.count || phrase_any(&reading->log, &signature->unless) ||
        (signature->with.count && !phrase_any(&reading->log, &signature->with)))
        return;
    LIST_EACH(const struct phrase_match, match, &matches) {
        if (!is_named(signature, match) || overlaps_any(spoken_for, match))
            continue;
        if (!is_taken(reading, signature, match))
            add_clue(reading, signature, match);
        map_put(spoken_for, text_format("<%zu", match->start), match);
        map_put(spoken_for, text_format(">%zu", match->end), match);
    }
}

static int compare_clues(const void *left, const void *right)
{
    return (int)((const struct clue *)left)->signature->role -
           (int)((const struct clue *)right)->signature->role;
}

/* A user's own signatures come before the built-in ones. */
static int compare_signatures(const void *left, const void *right)
{
    return text_equal(((const struct record *)left)->file, "knowledge/signatures.yaml") -
           text_equal(((const struct record *)right)->file, "knowledge/signatures.yaml");
}

static void find_prefixes(struct reading *reading)
{
    const struct transcript *log = &reading->log;
    struct list matches = phrase_find(log, "/lib/python3", MOST_MATCHES);
    LIST_EACH(const struct phrase_match, match, &matches) {
        size_t start = match->start;
        while (log->gaps[start] <= GAP_WRAP && !strchr(":=", log->text[start - 1]))
            start--;
        const char *prefix = transcript_part(log, start, match->start);
        if (*prefix == '/' && reading->prefixes.count < MOST_PREFIXES &&
            strstr(text_slice(log->text + match->end, strnlen(log->text + match->end, 20)),
                   "/site-packages"))
            list_add_text_once(&reading->prefixes, prefix);
    }
}

struct reading reading_of(const struct knowledge *knowledge, const char *text)
{
    struct reading reading = {.log = transcript_of(text)};
    struct list signatures = {0};
    struct map spoken_for = {0};
    list_add_all(&signatures, &knowledge->signatures);
    list_sort(&signatures, compare_signatures);
    LIST_EACH(const struct signature, signature, &signatures)
        apply(&reading, signature, &spoken_for);
    list_sort(&reading.clues, compare_clues);
    LIST_EACH(const struct framework, framework, &knowledge->frameworks)
        if (reading_mentions(&reading, framework->record.name))
            list_add(&reading.frameworks, framework);
    find_prefixes(&reading);
    reading.failed_otherwise = !reading_has(&reading, ROLE_FATAL) &&
                               !reading_has(&reading, ROLE_CONSEQUENCE) &&
                               phrase_any(&reading.log, knowledge_list(knowledge, "failure-marks"));
    return reading;
}

bool reading_has(const struct reading *reading, enum line_role role)
{
    LIST_EACH(const struct clue, clue, &reading->clues)
        if (clue->signature->role == role)
            return true;
    return false;
}

bool reading_mentions(const struct reading *reading, const char *name)
{
    return !strpbrk(name, "*{") && !phrase_error(name) && phrase_find(&reading->log, name, 1).count;
}
