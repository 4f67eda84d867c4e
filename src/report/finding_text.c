#include "report/finding_text.h"

#include "base/path.h"
#include "base/text.h"

#include <string.h>

enum { INDENT = 2, WHY_INDENT = 6, MOST_ALIKE_DETAILS = 3, MOST_DETAILS = 12 };

static struct page page_for(const struct page *page, const struct finding *finding)
{
    struct page own = {page->out, page->use_colour, page->verbose};
    page_keep_whole(&own, finding->environment);
    LIST_EACH(const char, path, &finding->paths)
        page_keep_whole(&own, path);
    return own;
}

void page_message(const struct page *page, size_t indent, enum colour colour, const char *label,
                  const struct finding *finding, const char *text)
{
    struct page own = page_for(page, finding);
    page_paragraph(&own, indent, colour, label, text);
}

const char *finding_headline(const struct finding *finding)
{
    struct string_list others = finding_other_consumers(finding);
    if (!others.count)
        return finding->message;
    return text_format("%s; also %s", finding->message, text_enumerate(&others, 3));
}

bool message_shows_path(const struct finding *finding, const char *path)
{
    return strstr(finding->message, path) != NULL;
}

const char *finding_placed_headline(const struct finding *finding)
{
    const char *place = finding->environment, *text = finding_headline(finding);
    if (!place || message_shows_path(finding, place))
        return text;
    return text_format("%s (in %s)", text, place);
}

void page_remedy(const struct page *page, size_t indent, const char *label,
                 const struct remedy *remedy)
{
    struct string_list commands = remedy_shown_lines(remedy);
    bool starts_with_command = remedy->is_plain && commands.count;
    if (starts_with_command)
        page_line(page, indent, COLOUR_BOLD, label, list_first(&commands));
    else
        page_paragraph(page, indent, COLOUR_BOLD, label,
                       commands.count ? text_format("%s:", remedy->summary) : remedy->summary);
    for (size_t i = starts_with_command; i < commands.count; i++)
        page_line(page, indent + strlen(label) + 1, COLOUR_NONE, "", commands.items[i]);
    if (commands.count && !remedy->checked && !remedy->only_informs)
        page_line(page, indent + strlen(label) + 1, COLOUR_NONE, "",
                  "# not checked: scan again afterwards");
}

/* NULL if the file's name already shows it. */
static const char *version_to_show(const struct detail *detail)
{
    const char *number = detail->path ? strstr(path_name(detail->path), ".so.") : NULL;
    if (number && detail->version && text_starts(number + strlen(".so."), detail->version))
        return NULL;
    return detail->version;
}

static const char *with_version(const char *text, const struct detail *detail)
{
    const char *version = version_to_show(detail);
    return text && version ? text_format("%s (%s)", text, version) : text;
}

/* "NAME => PATH", or NULL. */
static const char *subject_of_detail(const struct detail *detail)
{
    const char *text = text_or(detail->path, detail->name);
    if (detail->name && detail->path && !text_starts(path_name(detail->path), detail->name))
        text = text_format("%s => %s", detail->name, text);
    return text;
}

static void put_detail(const struct page *page, const struct detail *detail, bool repeats_reason)
{
    const char *bare = subject_of_detail(detail), *subject = with_version(bare, detail);
    const char *why = repeats_reason ? NULL : detail->why;
    size_t room = page_width(page->out) - INDENT;
    if (subject && why && strlen(subject) + strlen(": ") + strlen(why) <= room) {
        page_line(page, INDENT, COLOUR_NONE, "", text_format("%s: %s", subject, why));
        return;
    }
    /* A version that does not fit behind its path shares the reason's line. */
    if (subject && why && version_to_show(detail) && strlen(subject) > room) {
        why = text_format("%s; %s", detail->version, why);
        subject = bare;
    }
    if (subject)
        page_paragraph(page, INDENT, COLOUR_NONE, "", subject);
    if (why)
        page_paragraph(page, subject ? WHY_INDENT : INDENT, COLOUR_NONE, "", why);
}

static size_t count_alike(const struct detail_list *details, size_t first)
{
    size_t count = 1;
    while (first + count < details->count &&
           text_equal(details->items[first + count]->why, details->items[first]->why))
        count++;
    return count;
}

static void put_omitted(const struct page *page, size_t count)
{
    if (count)
        page_line(page, INDENT, COLOUR_NONE, "", text_format("and %zu more", count));
}

/* NVIDIA's wheels of one environment have a directory each, but count as one place. */
static const char *place_of(const char *path)
{
    const char *wheels = strstr(path, "-packages/nvidia/");
    return wheels ? text_format("%.*s", (int)(wheels - path), path) : path_parent(path);
}

static bool lies_beside(const struct detail *detail, const struct detail *first)
{
    if (!detail->path || !first->path)
        return !detail->path && !first->path && detail->name && first->name;
    return text_equal(place_of(detail->path), place_of(first->path)) &&
           !text_equal(path_name(detail->path), path_name(first->path));
}

/* Names the others in one paragraph, if they all lie beside the first. */
static bool put_neighbours(const struct page *page, struct detail *const *details, size_t count)
{
    struct string_list names = {0};
    for (size_t i = 1; i < count; i++) {
        if (!lies_beside(details[i], details[0]))
            return false;
        const char *name = details[i]->path ? path_name(details[i]->path) : details[i]->name;
        bool is_other_version = !text_equal(details[i]->version, details[0]->version);
        list_add(&names, is_other_version ? with_version(name, details[i]) : name);
    }
    if (names.count)
        page_paragraph(page, WHY_INDENT, COLOUR_NONE, "likewise",
                       text_enumerate(&names, MOST_ALIKE_DETAILS));
    return true;
}

/* Returns how many of them have a line of their own. */
static size_t put_alike(const struct page *page, struct detail *const *details, size_t count)
{
    put_detail(page, details[0], false);
    if (!page->verbose && details[0]->why && put_neighbours(page, details, count))
        return 1;
    size_t shown = page->verbose || count <= MOST_ALIKE_DETAILS + 1 ? count : MOST_ALIKE_DETAILS;
    for (size_t i = 1; i < shown; i++)
        put_detail(page, details[i], true);
    put_omitted(page, count - shown);
    return shown;
}

/* Details with one reason stand together, and only the first few of them are shown. */
static void put_details(const struct page *page, const struct detail_list *details)
{
    size_t next = 0;
    for (size_t lines = 0; next < details->count && (page->verbose || lines < MOST_DETAILS);) {
        size_t alike = count_alike(details, next);
        lines += put_alike(page, details->items + next, alike);
        next += alike;
    }
    put_omitted(page, details->count - next);
}

static bool has_reason(const struct finding *finding, const char *text)
{
    LIST_EACH(const struct detail, detail, &finding->details)
        if (text_equal(detail->why, text))
            return true;
    return false;
}

static bool shows_environment(const struct finding *finding)
{
    if (!finding->environment || text_equal(finding->environment, "/") ||
        message_shows_path(finding, finding->environment))
        return true;
    LIST_EACH(const struct detail, detail, &finding->details)
        if (detail->path && path_within(detail->path, finding->environment))
            return true;
    return false;
}

void page_finding(const struct page *page, const struct finding *finding)
{
    struct page own = page_for(page, finding);
    page_paragraph(&own, 0, severity_colour(finding->severity),
                   text_format("%s[%s]:", severity_names[finding->severity], finding->id),
                   finding->message);
    put_details(&own, &finding->details);
    const char *first_path = list_first(&finding->paths);
    if (!finding->details.count && first_path && !message_shows_path(finding, first_path))
        page_line(&own, INDENT, COLOUR_NONE, "", first_path);
    else if (!shows_environment(finding))
        page_line(&own, INDENT, COLOUR_NONE, "in", finding->environment);
    struct string_list others = finding_other_consumers(finding);
    if (others.count)
        page_paragraph(&own, INDENT, COLOUR_NONE, "also:", text_join(&others, ", "));
    LIST_EACH(const struct finding, effect, &finding->effects)
        if (effect->severity == finding->severity && !has_reason(finding, effect->message))
            page_message(page, INDENT, COLOUR_NONE, "so:", effect, effect->message);
    if (finding->live_note)
        page_paragraph(&own, INDENT, COLOUR_NONE, text_format("%s:", live_names[finding->live]),
                       finding->live_note);
    LIST_EACH(const struct remedy, remedy, &finding->remedies)
        page_remedy(&own, INDENT,
                    remedy == list_first(&finding->remedies) ? "fix:" : " or:", remedy);
}

void page_note(const struct page *page, const struct note *note)
{
    struct page own = {page->out, page->use_colour};
    page_keep_whole(&own, note->path);
    page_paragraph(&own, 0, COLOUR_DIM, "note:", text_format("%s: %s", note->path, note->message));
}
