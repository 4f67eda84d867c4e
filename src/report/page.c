#include "report/page.h"

#include "base/memory.h"
#include "base/path.h"
#include "base/pattern.h"
#include "base/text.h"

#include <string.h>

enum { COLUMN_GAP = 2, MOST_COLUMNS = 8, HANG = 2 };

const char *page_coloured(const struct page *page, enum colour colour, const char *text)
{
    static const char *const codes[] = {[COLOUR_RED] = "1;31",
                                        [COLOUR_YELLOW] = "1;33",
                                        [COLOUR_GREEN] = "32",
                                        [COLOUR_DIM] = "2",
                                        [COLOUR_BOLD] = "1"};
    return page->use_colour && colour && *text
               ? text_format("\033[%sm%s\033[0m", codes[colour], text)
               : text;
}

/* Widths count bytes, which is never too few; cuts keep to whole characters. */
static size_t character_start(const char *text, size_t at)
{
    while (at && (text[at] & 0xc0) == 0x80)
        at--;
    return at;
}

static size_t break_point(const char *text, size_t room, size_t next_room)
{
    if (strlen(text) <= room)
        return strlen(text);
    size_t at = room;
    while (at && text[at] != ' ')
        at--;
    if (at || (room < next_room && strcspn(text, " ") <= next_room))
        return at;
    /* Within a word, before a slash or a variable is the least confusing place. */
    for (at = room; at > room / 2; at--)
        if (text[at] == '/' || text_starts(text + at, "${"))
            return at;
    return character_start(text, room);
}

/* A word that is too long for any line is broken, and continues at the margin. */
static void wrap(const struct page *page, size_t column, size_t indent, const char *text,
                 bool is_command)
{
    size_t width = PAGE_WIDTH - (is_command ? strlen(" \\") : 0);
    for (;;) {
        size_t room = column < width ? width - column : 0;
        size_t length = break_point(text, room, width - indent);
        bool mid_word = length && text[length] != ' ';
        fwrite(text, 1, length, page->out);
        text += length + strspn(text + length, " ");
        if (!*text)
            break;
        column = mid_word && is_command ? 0 : indent;
        fprintf(page->out, "%s\n%*s",
                !is_command || !length ? ""
                : mid_word             ? "\\"
                                       : " \\",
                (int)column, "");
    }
    fputc('\n', page->out);
}

static size_t put_label(const struct page *page, size_t indent, enum colour colour,
                        const char *label)
{
    label = text_printable(label);
    fprintf(page->out, "%*s%s%s", (int)indent, "", page_coloured(page, colour, label),
            *label ? " " : "");
    return indent + strlen(label) + (*label != '\0');
}

void page_paragraph(const struct page *page, size_t indent, enum colour colour, const char *label,
                    const char *text)
{
    wrap(page, put_label(page, indent, colour, label), indent + HANG, text_printable(text), false);
}

void page_remedy(const struct page *page, size_t indent, const char *label, const char *text)
{
    bool is_command = pattern_find("^(sudo|ln|rm|uv|pip|conda|export|cudaudit|/[^ ]*) ", text) &&
                      !strstr(text, "; or ") && !strstr(text, ", ");
    wrap(page, put_label(page, indent, COLOUR_BOLD, label), indent + HANG, text_printable(text),
         is_command);
}

const char *page_shorten(const char *text, size_t width)
{
    size_t length = strlen(text = text_printable(text));
    if (length <= width || width < 8)
        return text;
    size_t head = character_start(text, (width - 3) / 3), tail = length - (width - 3 - head);
    /* A path reads better if it is cut at slashes. */
    const char *head_slash = memrchr(text, '/', head), *tail_slash = strchr(text + tail, '/');
    if (head_slash && tail_slash) {
        head = (size_t)(head_slash - text) + 1;
        tail = (size_t)(strchr(text + length - (width - 3 - head), '/') - text);
    }
    while ((text[tail] & 0xc0) == 0x80)
        tail++;
    return text_format("%.*s...%s", (int)head, text, text + tail);
}

struct string_list *page_row(struct row_list *rows)
{
    list_add(rows, NEW(struct string_list));
    return list_last(rows);
}

static void fit_widths(const struct row_list *rows, size_t widths[MOST_COLUMNS])
{
    size_t total = 0;
    LIST_EACH(const struct string_list, row, rows)
        for (size_t i = 0; i < row->count && i < MOST_COLUMNS; i++)
            widths[i] = MAX_OF(widths[i],
                               MIN_OF(strlen(text_printable(row->items[i])), (size_t)PAGE_WIDTH));
    for (size_t i = 0; i < MOST_COLUMNS && widths[i]; i++)
        total += widths[i] + (i ? COLUMN_GAP : 0);
    for (; total > PAGE_WIDTH; total--) {
        size_t widest = 0;
        for (size_t i = 1; i < MOST_COLUMNS; i++)
            widest = widths[i] > widths[widest] ? i : widest;
        widths[widest]--;
    }
}

void page_table(const struct page *page, const struct row_list *rows,
                enum colour (*colour_of)(const char *))
{
    size_t widths[MOST_COLUMNS] = {0};
    fit_widths(rows, widths);
    LIST_EACH(const struct string_list, row, rows)
        for (size_t i = 0; i < row->count && i < MOST_COLUMNS; i++) {
            bool is_last = i + 1 == row->count;
            const char *cell = page_shorten(row->items[i], widths[i]);
            enum colour colour = row == list_first(rows) ? COLOUR_DIM
                                 : is_last && colour_of  ? colour_of(cell)
                                                         : COLOUR_NONE;
            fprintf(page->out, "%s%*s", page_coloured(page, colour, cell),
                    is_last ? 0 : (int)(widths[i] - strlen(cell)) + COLUMN_GAP,
                    is_last ? "\n" : "");
        }
}

enum colour severity_colour(enum severity severity)
{
    return severity == SEVERITY_ERROR     ? COLOUR_RED
           : severity == SEVERITY_WARNING ? COLOUR_YELLOW
                                          : COLOUR_DIM;
}

enum colour verdict_colour(const char *verdict)
{
    return text_equal(verdict, verdict_names[VERDICT_OK])       ? COLOUR_GREEN
           : text_equal(verdict, verdict_names[VERDICT_BROKEN]) ? COLOUR_RED
                                                                : COLOUR_YELLOW;
}

static void put_detail(const struct page *page, const struct detail *detail,
                       const struct detail *previous)
{
    enum { DETAIL_INDENT = 2, WHY_INDENT = 6 };
    const char *version = detail->version ? text_format(" (%s)", detail->version) : "";
    const char *what = detail->path ? detail->path : detail->name;
    size_t room = PAGE_WIDTH - DETAIL_INDENT - MIN_OF(strlen(version), (size_t)PAGE_WIDTH / 2);
    if (what)
        what = text_format("%s%s", page_shorten(what, room), version);
    if (detail->name && detail->path && !text_starts(path_name(detail->path), detail->name))
        what = text_format("%s => %s", detail->name, what);
    bool repeats = previous && text_equal(previous->why, detail->why);
    if (what && detail->why && !repeats && strlen(what) + strlen(detail->why) + 4 <= PAGE_WIDTH) {
        page_paragraph(page, DETAIL_INDENT, COLOUR_NONE, "",
                       text_format("%s: %s", what, detail->why));
        return;
    }
    if (what)
        page_paragraph(page, DETAIL_INDENT, COLOUR_NONE, "", what);
    if (detail->why && !repeats)
        page_paragraph(page, what ? WHY_INDENT : DETAIL_INDENT, COLOUR_NONE, "", detail->why);
}

void page_finding(const struct page *page, const struct finding *finding)
{
    const struct detail *previous = NULL;
    page_paragraph(page, 0, severity_colour(finding->severity),
                   text_format("%s[%s]:", severity_names[finding->severity], finding->id),
                   finding->message);
    bool names_place = !finding->environment || strstr(finding->message, finding->environment);
    LIST_EACH(const struct detail, detail, &finding->details) {
        put_detail(page, detail, previous);
        names_place =
            names_place || (detail->path && text_starts(detail->path, finding->environment));
        previous = detail;
    }
    const char *first_path = list_first(&finding->paths);
    if (!finding->details.count && first_path && !strstr(finding->message, first_path))
        page_paragraph(page, 2, COLOUR_NONE, "", first_path);
    else if (!names_place && !text_equal(finding->environment, "/"))
        page_paragraph(page, 2, COLOUR_NONE, "in", finding->environment);
    if (finding->live_note)
        page_paragraph(page, 2, COLOUR_NONE, text_format("%s:", live_names[finding->live]),
                       finding->live_note);
    if (finding->remedy)
        page_remedy(page, 2, "fix:", finding->remedy);
}
