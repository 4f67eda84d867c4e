#include "report/page.h"

#include "base/memory.h"
#include "base/text.h"

#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>

enum { COLUMN_GAP = 2, MOST_COLUMNS = 8, HANG = 2, DEFAULT_WIDTH = 100, LEAST_WIDTH = 40 };

size_t page_width(FILE *out)
{
    struct winsize terminal = {0};
    long columns = strtol(text_or(getenv("COLUMNS"), ""), NULL, 10);
    if (columns <= 0 && ioctl(fileno(out), TIOCGWINSZ, &terminal) == 0)
        columns = terminal.ws_col;
    return columns > 0 ? MAX_OF((size_t)columns, (size_t)LEAST_WIDTH) : DEFAULT_WIDTH;
}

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

void page_keep_whole(struct page *page, const char *path)
{
    if (path && strchr(path, ' '))
        list_add(&page->spaced_paths, text_printable(path));
}

/* How much of the text is one of the page's paths, or the start of one up to a slash. */
static size_t path_length(const struct page *page, const char *text)
{
    size_t longest = 0;
    LIST_EACH(const char, path, &page->spaced_paths)
        for (size_t i = 0; path[i] && path[i] == text[i]; i++)
            if (!path[i + 1] || path[i + 1] == '/')
                longest = MAX_OF(longest, i + 1);
    return longest;
}

/* An apostrophe within a word opens no quotation. */
static size_t quotation_length(const char *word, const char *at)
{
    bool opens = *at == '`' || (*at == '\'' && (at == word || strchr("='(", at[-1])));
    const char *end = opens ? strchr(at + 1, *at) : NULL;
    return end ? (size_t)(end - at) + 1 : 0;
}

static size_t word_length(const struct page *page, const char *word)
{
    const char *at = word;
    while (*at && *at != ' ') {
        size_t whole = *at == '/' ? path_length(page, at) : quotation_length(word, at);
        if (*at == '\\' && at[1] == '\'')
            whole = 2;
        at += MAX_OF(whole, (size_t)1);
    }
    return (size_t)(at - word);
}

/* Widths count bytes, which is never too few. */
static void wrap(const struct page *page, size_t column, size_t indent, const char *text)
{
    size_t width = page_width(page->out);
    for (size_t gap = 0; *text; text += gap) {
        size_t length = word_length(page, text);
        if (column + gap + length > width && column > indent && (gap || indent + length <= width)) {
            fprintf(page->out, "\n%*s", (int)indent, "");
            column = indent;
            gap = 0;
        }
        fprintf(page->out, "%*s%.*s", (int)gap, "", (int)length, text);
        column += gap + length;
        text += length;
        gap = strspn(text, " ");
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
    wrap(page, put_label(page, indent, colour, label), indent + HANG, text_printable(text));
}

void page_line(const struct page *page, size_t indent, enum colour colour, const char *label,
               const char *text)
{
    put_label(page, indent, colour, label);
    fprintf(page->out, "%s\n", text_printable(text));
}

struct string_list *page_row(struct row_list *rows)
{
    list_add(rows, NEW(struct string_list));
    return list_last(rows);
}

static size_t cell_width(const struct string_list *row, size_t column)
{
    return column < row->count ? strlen(text_printable(row->items[column])) : 0;
}

/* The first column gets the room that the others leave, and none if its heading does not fit. */
static void fit_widths(const struct row_list *rows, size_t width, size_t widths[MOST_COLUMNS])
{
    size_t others = 0;
    for (size_t column = 1; column < MOST_COLUMNS; column++) {
        LIST_EACH(const struct string_list, row, rows)
            widths[column] = MAX_OF(widths[column], cell_width(row, column));
        others += widths[column] ? widths[column] + COLUMN_GAP : 0;
    }
    if (cell_width(list_first(rows), 0) + others > width)
        return;
    LIST_EACH(const struct string_list, row, rows)
        if (cell_width(row, 0) + others <= width)
            widths[0] = MAX_OF(widths[0], cell_width(row, 0));
}

static void put_row(const struct page *page, const struct string_list *row,
                    const size_t widths[MOST_COLUMNS], enum colour colour, enum colour last_colour)
{
    for (size_t i = 0; i < row->count && i < MOST_COLUMNS; i++) {
        const char *cell =
            strlen(text_printable(row->items[i])) > widths[i] ? "" : text_printable(row->items[i]);
        if (i + 1 == row->count)
            fprintf(page->out, "%s\n", page_coloured(page, last_colour, cell));
        else
            fprintf(page->out, "%s%*s", page_coloured(page, colour, cell),
                    (int)(widths[i] - strlen(cell)) + COLUMN_GAP, "");
    }
}

void page_table(const struct page *page, const struct row_list *rows,
                enum colour (*colour_of)(const char *))
{
    size_t widths[MOST_COLUMNS] = {0};
    fit_widths(rows, page_width(page->out), widths);
    put_row(page, list_first(rows), widths, COLOUR_DIM, COLOUR_DIM);
    for (size_t i = 1; i < rows->count; i++) {
        const struct string_list *row = rows->items[i];
        if (cell_width(row, 0) > widths[0] &&
            !text_equal(list_first(row), list_first(rows->items[i - 1])))
            page_line(page, 0, COLOUR_NONE, "", list_first(row));
        put_row(page, row, widths, COLOUR_NONE,
                colour_of ? colour_of(list_last(row)) : COLOUR_NONE);
    }
}

enum colour severity_colour(enum severity severity)
{
    static const enum colour colours[] = {[SEVERITY_ERROR] = COLOUR_RED,
                                          [SEVERITY_WARNING] = COLOUR_YELLOW,
                                          [SEVERITY_INFO] = COLOUR_DIM};
    return colours[severity];
}

enum colour verdict_colour(const char *verdict)
{
    if (text_starts(verdict, verdict_names[VERDICT_OK]))
        return COLOUR_GREEN;
    return text_equal(verdict, verdict_names[VERDICT_BROKEN]) ? COLOUR_RED : COLOUR_YELLOW;
}
